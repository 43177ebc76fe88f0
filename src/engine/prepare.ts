import { randomInt } from "node:crypto";
import { loadStack, type LoadedStack } from "../config/loadStack.ts";
import { mergeProviders } from "../config/mergeProviders.ts";
import { readCases, type NamedCase, type CaseGround } from "../config/readCases.ts";
import { hasVariable, readVariable, resolveSettings } from "../config/variables.ts";
import { checkShape } from "../files/checkShape.ts";
import { readDataFile } from "../files/readDataFile.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import { isProviderRepository } from "../repository/isProviderRepository.ts";
import type { ManualFor } from "../repository/Manual.ts";
import { isInputObject, toInput, type InputObject } from "../values/Input.ts";
import { UsageError } from "../values/UsageError.ts";
import type { CheckOptions } from "./CheckOptions.ts";
import { checkOptionsShape } from "./optionShapes.ts";
import { settingVariables, withVariables } from "./settingVariables.ts";

/** Options that have been checked, with the files that they name. */
export interface Prepared {
  options: CheckOptions & { seed: number };
  candidate?: ProviderSource;
  providerConfig: InputObject;
  fixture?: LoadedStack;
  /** Unset if there is nothing to read, or nothing is generated. */
  manualFor?: ManualFor;
  /** The cases to run: the only ones with `cases`, and otherwise the first. */
  cases: NamedCase[];
  /** Also check what belongs to no type, such as the schema of the provider config. */
  wholeProvider: boolean;
}

export function randomSeed(): number {
  return randomInt(2 ** 31);
}

/** The only cases to run, or else those to run first. */
export async function casesOf(
  { cases, regressions }: { cases?: (object | string)[]; regressions?: string },
  ground?: CaseGround,
): Promise<NamedCase[]> {
  const all = await readCases(cases ?? (regressions === undefined ? [] : [regressions]), ground);
  if (cases && all.length === 0) throw new UsageError("there is no case to run");
  return all;
}

async function providerConfigOf(given: object | string, sources: string[]): Promise<InputObject> {
  if (typeof given === "string" && /\.(tf|tfvars|tofu|hcl)$/i.test(given))
    return (await import("../config/hcl/read/readProviderFile.ts")).readProviderFile(given, sources);
  const config = (typeof given === "string" ? await readDataFile(given, true) : toInput(given)) ?? {};
  if (isInputObject(config)) return config;
  throw new UsageError(`${String(given)}: expected an object of the provider's arguments`);
}

/** A variable that stands for a setting takes that from this run, unless its `TF_VAR_` is set. */
function withSettings(cases: NamedCase[], config: InputObject, env: CheckOptions["env"] = {}): NamedCase[] {
  let settings: Map<string, string> | undefined;
  const valueOf = (name: string): string | undefined =>
    hasVariable(name)
      ? undefined
      : (settings ??= settingVariables(resolveSettings(config, readVariable) as InputObject, env)).get(name);
  return cases.map((one) => ({ ...one, sequence: withVariables(one.sequence, valueOf) }));
}

async function manualOf({ examples, cases }: CheckOptions): Promise<ManualFor | undefined> {
  if (cases || !(examples ? examples.length > 0 : isProviderRepository("."))) return undefined;
  const { manualOfRepository, readManual } = await import("../repository/readManual.ts");
  if (!examples) return manualOfRepository(process.cwd());
  const manual = await readManual(examples);
  return async () => manual;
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
  const sources = [...sides, candidate].flatMap((side) => side?.name ?? []);
  const providerConfig = await providerConfigOf(options.providerConfig ?? {}, sources);
  const fixture = options.fixture === undefined ? undefined : await loadStack(options.fixture);
  if (fixture && fixture.written.steps.length > 1)
    throw new UsageError("a fixture is applied once, so it cannot have numbered steps");
  const read = await casesOf(options, { parents: fixture?.written.configuration });
  const cases = withSettings(read, providerConfig, options.env);
  const providers = {};
  for (const { name, sequence } of cases) mergeProviders(providers, sequence.providers ?? {}, name);
  const manualFor = await manualOf(options);
  return { options, candidate, providerConfig, fixture, manualFor, cases, wholeProvider: !options.cases };
}
