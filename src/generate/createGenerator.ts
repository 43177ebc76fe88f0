import { resourceConfigs, type ResourceCase } from "../config/ResourceCase.ts";
import { isCostlyValue } from "../constraints/cheaper.ts";
import { complete } from "../constraints/examples/complete.ts";
import { forgetParents, noteExample, noteParents } from "../constraints/examples/noteExample.ts";
import { noteApplied, noteState } from "../constraints/learnFromRun.ts";
import { filledIn, known } from "../constraints/places.ts";
import { roleOf } from "../constraints/roleOf.ts";
import { sampler, type Sampler } from "../constraints/sampler.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { allKnown } from "../values/allKnown.ts";
import { equal } from "../values/equal.ts";
import type { Input, InputObject } from "../values/Input.ts";
import { isDataSource } from "../values/Schema.ts";
import { applyHints } from "./applyHints.ts";
import { Avoided } from "./Avoided.ts";
import { Bases } from "./Bases.ts";
import type { Coverage } from "./Coverage.ts";
import { stepsAfter } from "./Draft.ts";
import type { Generator, GeneratorOptions, StepResult } from "./Generator.ts";
import { Repairer } from "./Repairer.ts";
import { rootOf } from "./rootOf.ts";
import { shrinkCase } from "./shrinkCase.ts";
import { Transitions, transitionsBetween } from "./Transitions.ts";
import { Variations } from "./Variations.ts";

/** How many sequences come before the first random one. They show whether the base config works. */
const WARM_UP = 3;

class LearningGenerator implements Generator {
  readonly #options: GeneratorOptions;
  readonly #sample: Sampler;
  readonly #root: SchemaPart;
  readonly #repairer: Repairer;
  readonly #bases: Bases;
  readonly #avoided: Avoided;
  readonly #transitions: Transitions;
  readonly #variations: Variations;
  #made = 0;

  constructor(options: GeneratorOptions) {
    const { type, seed, validateOnly } = options;
    this.#options = options;
    this.#sample = sampler(seed);
    this.#root = rootOf(options);
    this.#repairer = new Repairer(this.#root, options, this.#sample);
    this.#bases = new Bases(this.#repairer);
    const examples = applyHints(this.#root, options, this.#sample);
    // The smallest config lacks whatever has no safe value, so that validation says what that is.
    this.#bases.offer(...(examples.length > 0 || options.isParent ? examples : [complete(this.#root, {})]));
    this.#avoided = new Avoided(this.#root);
    const isSingle = validateOnly || isDataSource(type);
    this.#transitions = new Transitions(!isSingle);
    this.#variations = new Variations({
      options,
      isSingle,
      root: this.#root,
      sample: this.#sample,
      repairer: this.#repairer,
      bases: this.#bases,
      avoided: this.#avoided,
      transitions: this.#transitions,
    });
  }

  get hasDrafts(): boolean {
    return this.#bases.hasDrafts;
  }

  offer(config: InputObject, written?: InputObject): void {
    if (written) noteExample(this.#root, config, written);
    this.note(config);
    this.#bases.offer(complete(this.#root, config));
  }

  note(config: InputObject): void {
    noteParents(this.#root, config, this.#options.isParent ?? (() => false));
  }

  withdraw(isLost: (input: Input) => boolean): void {
    this.#bases.withdraw(isLost);
    forgetParents(this.#root, isLost);
  }

  async next(onlyBases = false): Promise<ResourceCase | undefined> {
    const sequence = onlyBases ? await this.#nextBase() : await this.#nextOfAny();
    if (!sequence) return undefined;
    this.#made++;
    for (const config of this.#options.validateOnly ? resourceConfigs(sequence) : [])
      this.#transitions.record(transitionsBetween(this.#root, undefined, config));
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
        this.#repairer.relations.noteApplied(config);
        noteState(root, result.state, config);
        this.#transitions.record(transitionsBetween(root, before, step.config));
        // What was probed around a config that could not be applied has shown nothing.
        if (!before && this.#bases.worked(config)) this.#variations.probeAnew();
        if (!before && result.state !== null && equal(config, this.#bases.main)) this.#variations.created.add(config);
        if (!before) this.#preferSoundBase();
        before = step.config;
      } else if (equal(config, step.config) && (result || index === 0)) {
        // Where a value was unknown, that may be all that the provider minded.
        const errors = result?.errors ?? [];
        const amended = this.#repairer.learn(config, errors, false);
        if (index === 0) this.#bases.failed(config, amended, errors);
      }
    });
  }

  avoid(sequence: ResourceCase, slow = false, again = false): void {
    const filled = resourceConfigs(sequence).flatMap((config) => filledIn(this.#root, config));
    for (const { part } of filled) part.facts.faulty = true;
    const costly = filled.filter(({ part, value }) => part.isLeaf && isCostlyValue(known(value)));
    for (const { part, value } of slow ? costly : []) {
      if (!part.facts.applied.has(known(value))) part.facts.failed.add(known(value));
      part.facts.derived = {};
    }
    this.#avoided.add(sequence, slow ? costly.map(({ part }) => part) : undefined, again);
    this.#preferSoundBase();
    if (!costly.some(({ part }) => roleOf(part).size)) return;
    this.#root.context.frugal = true;
    for (const part of this.#variations.fields) part.facts.derived = {};
  }

  explains(sequence: ResourceCase): boolean {
    return this.#avoided.explains(sequence);
  }

  shrink(sequence: ResourceCase): Iterable<ResourceCase> {
    return shrinkCase(this.#root, this.#repairer.relations, sequence);
  }

  coverage(): Coverage {
    const { rejection } = this.#repairer;
    const fields = this.#variations.fields.filter((part) => part.path !== "id" || !roleOf(part).reserved);
    const attributes = this.#transitions.report(fields);
    return { attributes, randomSequences: this.#variations.random, ...(rejection && { rejection }) };
  }

  #preferSoundBase(): void {
    this.#bases.prefer((config) => !this.#avoided.explains(this.#variations.alone(config)));
  }

  async #nextOfAny(): Promise<ResourceCase | undefined> {
    // A third of the sequences are random at every point, since a run may end at any. A search for a first create is not.
    const isDue = this.#made >= WARM_UP && 3 * this.#variations.random <= this.#made && !this.#bases.isSearching;
    return (
      (isDue ? await this.#variations.nextRandom() : undefined) ??
      (await this.#nextBase()) ??
      (await this.#variations.nextProbe()) ??
      (await this.#variations.nextRandom()) ??
      (this.#bases.main && this.#variations.alone(this.#bases.main))
    );
  }

  async #nextBase(): Promise<ResourceCase | undefined> {
    const config = await this.#bases.fresh();
    const after = stepsAfter(this.#options.steps, true, true).map(([step]) => step);
    return config && this.#variations.toCase([{ op: "apply", config }, ...after]);
  }
}

/** A generator for one type. Throws `UsageError` if a hint does not fit its schema. */
export function createGenerator(options: GeneratorOptions): Generator {
  return new LearningGenerator(options);
}
