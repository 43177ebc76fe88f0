import { resourceConfigs, type ResourceCase, type ResourceStep } from "../config/ResourceCase.ts";
import { isCostlyValue } from "../constraints/cheaper.ts";
import { Dice } from "../constraints/Dice.ts";
import { Memory } from "../constraints/Facts.ts";
import { noteApplied, noteFailed, noteState } from "../constraints/learnFromRun.ts";
import { filledIn, known } from "../constraints/places.ts";
import { roleOf } from "../constraints/roleOf.ts";
import { SchemaPart } from "../constraints/SchemaPart.ts";
import { allKnown } from "../values/allKnown.ts";
import { equal } from "../values/equal.ts";
import type { InputObject } from "../values/Input.ts";
import { isDataSource } from "../values/Schema.ts";
import { applyEdits, firstConfigOf, type EditScript } from "./applyEdits.ts";
import { applyHints } from "./applyHints.ts";
import { Avoided } from "./Avoided.ts";
import { Bases } from "./Bases.ts";
import { boundaryPass } from "./boundaryPass.ts";
import type { Coverage } from "./Coverage.ts";
import type { Generator, GeneratorOptions, StepResult } from "./Generator.ts";
import { randomEdits } from "./randomEdits.ts";
import { Repairer } from "./Repairer.ts";
import { shrinkCase } from "./shrinkCase.ts";
import { survey } from "./survey.ts";
import { toSteps } from "./toSteps.ts";
import { Transitions, transitionsBetween } from "./Transitions.ts";

/** How many scripts may come to nothing before the base config is run instead. */
const ATTEMPTS = 40;
/** Once this many sequences have been made, every fourth is random even while the boundary pass lasts. */
const WARM_UP = 40;

class LearningGenerator implements Generator {
  readonly #options: GeneratorOptions;
  readonly #root: SchemaPart;
  readonly #repairer: Repairer;
  readonly #bases: Bases;
  readonly #avoided: Avoided;
  readonly #transitions: Transitions;
  /** Each sequence is one config: there is nothing to update. */
  readonly #isSingle: boolean;
  readonly #probed = new Memory();
  #surveyed?: SchemaPart[];
  #pass?: Iterator<EditScript>;
  #made = 0;

  constructor(options: GeneratorOptions) {
    const { type, block, seed, hints, validateOnly } = options;
    const backend = options.backend && !validateOnly;
    this.#options = options;
    this.#root = new SchemaPart(block, { seed, dice: new Dice(seed), backend, validateOnly, frugal: false });
    this.#repairer = new Repairer(this.#root, type, (config) => options.validate(config));
    this.#bases = new Bases(this.#root, this.#repairer, applyHints(this.#root, hints, type));
    this.#avoided = new Avoided(this.#root);
    this.#isSingle = validateOnly || isDataSource(type);
    this.#transitions = new Transitions(!this.#isSingle);
  }

  async next(): Promise<ResourceCase | undefined> {
    const fresh = await this.#bases.fresh();
    const sequence = fresh ? this.#toCase([fresh], "all") : await this.#explore();
    if (!sequence) return undefined;
    this.#made++;
    if (this.#options.validateOnly) {
      for (const config of resourceConfigs(sequence))
        this.#transitions.record(transitionsBetween(this.#root, undefined, config));
    }
    return sequence;
  }

  observe(sequence: ResourceCase, results: StepResult[]): void {
    if (this.#options.validateOnly) return;
    const root = this.#root;
    let before: InputObject | undefined;
    sequence.steps.forEach((step, index) => {
      if (step.op === "destroy") before = undefined;
      if (step.op !== "apply" && step.op !== "read") return;
      const [result, config] = [results.find((one) => one.step === index), allKnown(step.config)];
      if (result?.errors.length === 0) {
        noteApplied(root, config);
        noteState(root, result.state, config);
        this.#transitions.record(transitionsBetween(root, before, step.config));
        if (!before && this.#bases.worked(config)) this.#restartPass();
        before = step.config;
      } else if (equal(config, step.config) && (result || index === 0)) {
        // Where a value was unknown, that may be all that the provider minded.
        const errors = result?.errors ?? [];
        if (result) noteFailed(root, config);
        const amended = this.#repairer.learn(config, errors, false);
        if (index === 0) this.#bases.failed(config, amended, errors[0]);
      }
    });
  }

  avoid(sequence: ResourceCase, slow = false): void {
    const filled = resourceConfigs(sequence).flatMap((config) => filledIn(this.#root, config));
    const costly = filled.filter(({ part, value }) => part.isLeaf && isCostlyValue(known(value)));
    for (const { part, value } of slow ? costly : []) {
      if (!part.facts.applied.has(known(value))) part.facts.failed.add(known(value));
      part.facts.derived = {};
    }
    this.#avoided.add(sequence, slow ? costly.map(({ part }) => part) : undefined);
    if (!costly.some(({ part }) => roleOf(part).size)) return;
    this.#root.context.frugal = true;
    for (const part of this.#fields) part.facts.derived = {};
  }

  explains(sequence: ResourceCase): boolean {
    return this.#avoided.explains(sequence);
  }

  shrink(sequence: ResourceCase): Iterable<ResourceCase> {
    return shrinkCase(this.#root, this.#repairer.relations, sequence);
  }

  coverage(): Coverage {
    const { rejection } = this.#repairer;
    const attributes = this.#transitions.report(
      this.#fields.filter((part) => part.path !== "id" || !roleOf(part).reserved),
    );
    return rejection ? { attributes, rejection } : { attributes };
  }

  get #fields(): SchemaPart[] {
    return (this.#surveyed ??= survey(this.#root));
  }

  /** What was probed around a config that could not be applied has shown nothing. */
  #restartPass(): void {
    this.#pass = undefined;
    this.#probed.clear();
    for (const part of this.#fields) part.facts.probed.clear();
  }

  async #explore(): Promise<ResourceCase | undefined> {
    const { main } = this.#bases;
    if (!main) return undefined;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const isRandom = this.#made >= WARM_UP && this.#made % 4 === 0;
      const probe: EditScript | undefined = isRandom
        ? undefined
        : (this.#pass ??= boundaryPass(this.#fields)).next().value;
      const script = probe ?? randomEdits(this.#root, this.#fields, this.#transitions);
      const base = probe ? main : this.#bases.any();
      const configs = await applyEdits(this.#isSingle ? firstConfigOf(script) : script, base, this.#repairer);
      const sequence = this.#unbarred(configs, probe !== undefined);
      if (sequence && (!probe || this.#isNew(sequence))) return sequence;
    }
    return this.#toCase([main], "none");
  }

  /** As much of a sequence as no known fault bars. The bar may be on a later config, or on a step between two. */
  #unbarred(configs: InputObject[], probe: boolean): ResourceCase | undefined {
    for (let count = configs.length; count > 0; count--) {
      for (const extras of ["some", "none"] as const) {
        const sequence = this.#toCase(configs.slice(0, count), extras);
        if (!this.#avoided.bars(sequence, probe)) return sequence;
      }
    }
    return undefined;
  }

  /** Probes that were cut short are often alike, and one of them is enough. */
  #isNew(sequence: ResourceCase): boolean {
    const configs = resourceConfigs(sequence);
    if (configs.length > 1) return true;
    const isNew = !this.#probed.has(configs);
    this.#probed.add(configs);
    return isNew;
  }

  #toCase(configs: InputObject[], extras: "none" | "some" | "all"): ResourceCase {
    const { type, steps: allowed } = this.#options;
    const op = isDataSource(type) ? "read" : "apply";
    const steps =
      extras === "none" || this.#isSingle
        ? configs.map((config): ResourceStep => ({ op, config }))
        : toSteps(configs, allowed, this.#root.context.dice, extras === "all");
    return { format: 1, resource: type, steps };
  }
}

/** A generator for one type. Throws `UsageError` if a hint does not fit its schema. */
export function createGenerator(options: GeneratorOptions): Generator {
  return new LearningGenerator(options);
}
