import * as fc from "fast-check";
import type { Arbitrary } from "fast-check";
import { resourceConfigs, type ResourceCase, type ResourceStep } from "../config/ResourceCase.ts";
import { Memory } from "../constraints/Facts.ts";
import type { Sampler } from "../constraints/sampler.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import type { InputObject } from "../values/Input.ts";
import { isDataSource } from "../values/Schema.ts";
import type { Avoided } from "./Avoided.ts";
import type { Bases } from "./Bases.ts";
import { boundaryPass } from "./boundaryPass.ts";
import type { EditScript } from "./ConfigEdit.ts";
import { draftsOf, type Draft } from "./Draft.ts";
import type { GeneratorOptions } from "./Generator.ts";
import { randomEdits } from "./randomEdits.ts";
import { repairDraft } from "./repairDraft.ts";
import type { Repairer } from "./Repairer.ts";
import { survey } from "./survey.ts";
import type { Transitions } from "./Transitions.ts";

/** How many drafts of one kind may come to nothing before the next kind gets its turn. */
const ATTEMPTS = 40;

const isApply = (step: ResourceStep): step is ResourceStep & { op: "apply" } => step.op === "apply";

/** The script for a type that is never updated: one config, wholly known. */
function firstConfigOf([first = [], second = []]: EditScript): EditScript {
  const edits = first.some(({ exact }) => exact) || !second.some(({ exact }) => exact) ? first : second;
  return [edits.map((edit) => ({ ...edit, unknown: undefined }))];
}

/** What a generator has learnt, and how it may use that. */
interface Setting {
  options: GeneratorOptions;
  /** Each sequence is one config: there is nothing to update. */
  isSingle: boolean;
  root: SchemaPart;
  sample: Sampler;
  repairer: Repairer;
  bases: Bases;
  avoided: Avoided;
  transitions: Transitions;
}

/** Makes sequences by varying the base configs: those of the boundary pass, and random ones. */
export class Variations {
  /** How many random ones it has made. */
  random = 0;
  /** The main configs whose create has given an object. */
  readonly created = new Memory();
  readonly #setting: Setting;
  #surveyed?: SchemaPart[];
  /** The scripts of the boundary pass that are left, and the lone configs that it has made. */
  #pass?: { scripts: Iterator<EditScript>; made: Memory };

  constructor(setting: Setting) {
    this.#setting = setting;
  }

  get fields(): SchemaPart[] {
    return (this.#surveyed ??= survey(this.#setting.root));
  }

  /** Starts the boundary pass again. */
  probeAnew(): void {
    this.#pass = undefined;
  }

  async nextProbe(): Promise<ResourceCase | undefined> {
    const { main } = this.#setting.bases;
    for (let attempt = 0; main && attempt < ATTEMPTS; attempt++) {
      const { scripts, made } = (this.#pass ??= {
        scripts: boundaryPass(this.fields, this.#setting.transitions, this.#setting.repairer.relations),
        made: new Memory(),
      });
      const { done, value: script } = scripts.next();
      if (done) break;
      const sequence = await this.#draw(this.#drafts(main, script), true);
      const configs = sequence ? resourceConfigs(sequence) : [];
      // Probes that were cut short are often alike, and one of them is enough.
      if (!sequence || made.has(configs)) continue;
      if (configs.length === 1) made.add(configs);
      return sequence;
    }
    return undefined;
  }

  async nextRandom(): Promise<ResourceCase | undefined> {
    for (let attempt = 0; this.#setting.bases.main && attempt < ATTEMPTS; attempt++) {
      const drafts = fc
        .tuple(fc.constantFrom(...this.#setting.bases.all), randomEdits(this.fields, this.#setting.transitions))
        .chain(([base, script]) => this.#drafts(base, script));
      const sequence = await this.#draw(drafts, false);
      if (!sequence) continue;
      this.random++;
      return sequence;
    }
    return undefined;
  }

  #drafts(base: InputObject, script: EditScript): Arbitrary<Draft> {
    return draftsOf(base, this.#setting.isSingle ? firstConfigOf(script) : script, this.#setting.options.steps);
  }

  /** As much of one draft as validation accepts and no known fault bars. The bar may be on a step between configs. */
  async #draw(drafts: Arbitrary<Draft>, isProbe: boolean): Promise<ResourceCase | undefined> {
    const main = this.#setting.bases.main!;
    const base = this.created.has(main) ? this.alone(main) : undefined;
    let steps = await repairDraft(this.#setting.sample(drafts), this.#setting.repairer);
    for (; steps.length > 0; steps = steps.slice(0, steps.findLastIndex(isApply))) {
      const bare = steps.filter(isApply).map(({ op, config }) => ({ op, config }));
      const sequence = [steps, bare]
        .map((some) => this.toCase(some))
        .find((one) => !this.#setting.avoided.bars(one, isProbe, base));
      if (sequence) return sequence;
    }
    return undefined;
  }

  alone(config: InputObject): ResourceCase {
    return this.toCase([{ op: "apply", config }]);
  }

  toCase(steps: ResourceStep[]): ResourceCase {
    const { type } = this.#setting.options;
    const op = isDataSource(type) ? "read" : "apply";
    const single = steps.filter(isApply).map(({ config }): ResourceStep => ({ op, config }));
    return { format: 1, resource: type, steps: this.#setting.isSingle ? single : steps };
  }
}
