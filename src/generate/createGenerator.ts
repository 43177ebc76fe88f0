import * as fc from "fast-check";
import type { Arbitrary } from "fast-check";
import { resourceConfigs, type ResourceCase, type ResourceStep } from "../config/ResourceCase.ts";
import { isCostlyValue } from "../constraints/cheaper.ts";
import { complete } from "../constraints/examples/complete.ts";
import { forgetParents, noteExample, noteParents } from "../constraints/examples/noteExample.ts";
import { Memory } from "../constraints/Facts.ts";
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
import { boundaryPass } from "./boundaryPass.ts";
import type { EditScript } from "./ConfigEdit.ts";
import type { Coverage } from "./Coverage.ts";
import { draftsOf, stepsAfter, type Draft } from "./Draft.ts";
import type { Generator, GeneratorOptions, StepResult } from "./Generator.ts";
import { randomEdits } from "./randomEdits.ts";
import { repairDraft } from "./repairDraft.ts";
import { Repairer } from "./Repairer.ts";
import { rootOf } from "./rootOf.ts";
import { shrinkCase } from "./shrinkCase.ts";
import { survey } from "./survey.ts";
import { Transitions, transitionsBetween } from "./Transitions.ts";

/** How many drafts of one kind may come to nothing before the next kind gets its turn. */
const ATTEMPTS = 40;
/** How many sequences come before the first random one. They show whether the base config works. */
const WARM_UP = 3;

const isApply = (step: ResourceStep): step is ResourceStep & { op: "apply" } => step.op === "apply";

/** The script for a type that is never updated: one config, wholly known. */
function firstConfigOf([first = [], second = []]: EditScript): EditScript {
  const edits = first.some(({ exact }) => exact) || !second.some(({ exact }) => exact) ? first : second;
  return [edits.map((edit) => ({ ...edit, unknown: undefined }))];
}

class LearningGenerator implements Generator {
  readonly #options: GeneratorOptions;
  readonly #sample: Sampler;
  readonly #root: SchemaPart;
  readonly #repairer: Repairer;
  readonly #bases: Bases;
  readonly #avoided: Avoided;
  readonly #transitions: Transitions;
  /** Each sequence is one config: there is nothing to update. */
  readonly #isSingle: boolean;
  #surveyed?: SchemaPart[];
  /** The scripts of the boundary pass that are left, and the lone configs that it has made. */
  #pass?: { scripts: Iterator<EditScript>; made: Memory };
  /** The main configs whose create has given an object. */
  readonly #created = new Memory();
  #made = 0;
  #random = 0;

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
    this.#isSingle = validateOnly || isDataSource(type);
    this.#transitions = new Transitions(!this.#isSingle);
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
        if (!before && this.#bases.worked(config)) this.#pass = undefined;
        if (!before && result.state !== null && equal(config, this.#bases.main)) this.#created.add(config);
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
    const fields = this.#fields.filter((part) => part.path !== "id" || !roleOf(part).reserved);
    const attributes = this.#transitions.report(fields);
    return { attributes, randomSequences: this.#random, ...(rejection && { rejection }) };
  }

  #preferSoundBase(): void {
    this.#bases.prefer((config) => !this.#avoided.explains(this.#alone(config)));
  }

  get #fields(): SchemaPart[] {
    return (this.#surveyed ??= survey(this.#root));
  }

  async #nextOfAny(): Promise<ResourceCase | undefined> {
    // A third of the sequences are random at every point, since a run may end at any. A search for a first create is not.
    const isDue = this.#made >= WARM_UP && 3 * this.#random <= this.#made && !this.#bases.isSearching;
    return (
      (isDue ? await this.#nextRandom() : undefined) ??
      (await this.#nextBase()) ??
      (await this.#nextProbe()) ??
      (await this.#nextRandom()) ??
      (this.#bases.main && this.#alone(this.#bases.main))
    );
  }

  async #nextBase(): Promise<ResourceCase | undefined> {
    const config = await this.#bases.fresh();
    const after = stepsAfter(this.#options.steps, true, true).map(([step]) => step);
    return config && this.#toCase([{ op: "apply", config }, ...after]);
  }

  async #nextProbe(): Promise<ResourceCase | undefined> {
    const { main } = this.#bases;
    for (let attempt = 0; main && attempt < ATTEMPTS; attempt++) {
      const { scripts, made } = (this.#pass ??= {
        scripts: boundaryPass(this.#fields, this.#transitions, this.#repairer.relations),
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

  async #nextRandom(): Promise<ResourceCase | undefined> {
    for (let attempt = 0; this.#bases.main && attempt < ATTEMPTS; attempt++) {
      const drafts = fc
        .tuple(fc.constantFrom(...this.#bases.all), randomEdits(this.#fields, this.#transitions))
        .chain(([base, script]) => this.#drafts(base, script));
      const sequence = await this.#draw(drafts, false);
      if (!sequence) continue;
      this.#random++;
      return sequence;
    }
    return undefined;
  }

  #drafts(base: InputObject, script: EditScript): Arbitrary<Draft> {
    return draftsOf(base, this.#isSingle ? firstConfigOf(script) : script, this.#options.steps);
  }

  /** As much of one draft as validation accepts and no known fault bars. The bar may be on a step between configs. */
  async #draw(drafts: Arbitrary<Draft>, isProbe: boolean): Promise<ResourceCase | undefined> {
    const main = this.#bases.main!;
    const base = this.#created.has(main) ? this.#alone(main) : undefined;
    let steps = await repairDraft(this.#sample(drafts), this.#repairer);
    for (; steps.length > 0; steps = steps.slice(0, steps.findLastIndex(isApply))) {
      const bare = steps.filter(isApply).map(({ op, config }) => ({ op, config }));
      const sequence = [steps, bare]
        .map((some) => this.#toCase(some))
        .find((one) => !this.#avoided.bars(one, isProbe, base));
      if (sequence) return sequence;
    }
    return undefined;
  }

  #alone(config: InputObject): ResourceCase {
    return this.#toCase([{ op: "apply", config }]);
  }

  #toCase(steps: ResourceStep[]): ResourceCase {
    const { type } = this.#options;
    const op = isDataSource(type) ? "read" : "apply";
    const single = steps.filter(isApply).map(({ config }): ResourceStep => ({ op, config }));
    return { format: 1, resource: type, steps: this.#isSingle ? single : steps };
  }
}

/** A generator for one type. Throws `UsageError` if a hint does not fit its schema. */
export function createGenerator(options: GeneratorOptions): Generator {
  return new LearningGenerator(options);
}
