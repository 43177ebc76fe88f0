import { randomInt } from "node:crypto";
import { checkShape } from "../files/checkShape.ts";
import { readDataFile } from "../files/readDataFile.ts";
import { readCases, type NamedCase } from "../generate/readCase.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import { isInputObject, toInput, type InputObject } from "../values/Input.ts";
import { UsageError } from "../values/UsageError.ts";
import type { Check } from "./Check.ts";
import type { CheckOptions } from "./CheckOptions.ts";
import { checkOptionsShape } from "./optionShapes.ts";

/** Options that have been checked, with the files that they name. */
export interface Prepared {
  options: Check["options"];
  candidate?: ProviderSource;
  providerConfig: InputObject;
  env: Record<string, string>;
  /** The cases to run: the only ones with `cases`, and otherwise the first. */
  cases: NamedCase[];
  /** Also check what belongs to no type, such as the schema of the provider config. */
  wholeProvider: boolean;
}

export function randomSeed(): number {
  return randomInt(2 ** 31);
}

export async function prepare(given: CheckOptions): Promise<Prepared> {
  checkShape(checkOptionsShape, given, "options");
  const options = { ...given, seed: given.seed ?? randomSeed() };
  const candidate = typeof options.shadow === "object" ? options.shadow : undefined;
  const sides = [options.provider].flat();
  if (!candidate && (sides.length > 1 || sides[0]?.kind === "recording")) {
    throw new UsageError(
      "a recording, or several releases, can only be checked against a candidate build; give it as the shadow",
    );
  }
  // Both sides of a gate have one address, and it is the candidate that its author debugs.
  if (candidate) options.provider = sides.map((side) => (side.kind === "plugin" && side.detached) || side);
  const { providerConfig: config = {} } = options;
  const providerConfig = (typeof config === "string" ? await readDataFile(config) : toInput(config)) ?? {};
  if (!isInputObject(providerConfig))
    throw new UsageError(`${String(config)}: expected an object of the provider's arguments`);
  const env = Object.fromEntries(
    Object.entries(options.env ?? {}).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
  const cases = await readCases(options.cases ?? (options.regressions === undefined ? [] : [options.regressions]));
  if (options.cases && cases.length === 0) throw new UsageError("there is no case to run");
  return { options, candidate, providerConfig, env, cases, wholeProvider: !options.cases };
}
