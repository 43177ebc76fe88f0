import { mapResourceInputs, resourceConfigs, type ResourceCase } from "../../config/ResourceCase.ts";
import { sampler } from "../../constraints/sampler.ts";
import { defineBlock } from "../../provider/defineBlock.ts";
import { fromStruct } from "../../pulumi/struct.ts";
import { leavesOf, mapLeaves, type Input } from "../../values/Input.ts";
import type { Block } from "../../values/Schema.ts";
import { Secrets } from "../Secrets.ts";
import { variableNamer } from "../variables.ts";
import type { Settled } from "./DynamicOptions.ts";

const SECRET_NAME = /secret|passw|token|credential|(private|api|access)_?key/i;
const SAMPLES = 30;

/** The texts under names that sound like secrets. */
function suspects(data: Input): string[] {
  const found: string[] = [];
  mapLeaves(data, (leaf, path) =>
    typeof leaf === "string" && path.some((step) => SECRET_NAME.test(String(step))) ? found.push(leaf) : 0,
  );
  return found;
}

/** What must not be shown of a provider that has no schema to say so. */
export class DynamicSecrets {
  /** Marks the inputs and outputs that the user has named. */
  readonly block: Block;
  readonly #run: Secrets;

  constructor(run: Secrets, { secrets = [], config = {}, inputs, seed }: Settled) {
    const sensitive = { type: "dynamic", optional: true, sensitive: true } as const;
    this.block = defineBlock({ attributes: Object.fromEntries(secrets.map((name) => [name, sensitive])) });
    this.#run = run;
    run.addSettings(fromStruct(config) as Input);
    // A generated value is no secret. One that keeps coming back was put into the arbitrary by the user.
    const sample = sampler(seed);
    const drawn = Array.from({ length: SAMPLES }, () => suspects(fromStruct(sample(inputs)) as Input)).flat();
    for (const [index, text] of drawn.entries()) if (drawn.indexOf(text) < index) run.add(text);
  }

  /** The secrets of one run of a case, and a function that takes in each reply's values. */
  begin(configs: Input[]): { secrets: Secrets; learn: (values: Input) => void } {
    const secrets = new Secrets(this.#run);
    const given = new Set(configs.flatMap(leavesOf));
    for (const config of configs) secrets.addSensitive(this.block, config);
    const learn = (values: Input): void => {
      secrets.addSensitive(this.block, values);
      for (const text of suspects(values)) if (!given.has(text)) secrets.add(text);
    };
    return { secrets, learn };
  }

  /** The case with a variable in place of each secret. */
  hide(sequence: ResourceCase): ResourceCase {
    const { secrets } = this.begin(resourceConfigs(sequence));
    return mapResourceInputs(
      sequence,
      variableNamer((leaf, path) => secrets.covers(leaf, this.block, path)),
    );
  }
}
