import { mapReferences } from "../../config/references.ts";
import { resourceConfigs, type ResourceCase } from "../../config/ResourceCase.ts";
import { UNIQUE } from "../../config/unique.ts";
import type { InstanceResult } from "../../driver/Journal.ts";
import { formatDiagnostics } from "../../provider/formatDiagnostics.ts";
import { SAFETY } from "../../terraform/admit.ts";
import { allKnown } from "../../values/allKnown.ts";
import { cached } from "../../values/cached.ts";
import { equal } from "../../values/equal.ts";
import type { Input, InputObject } from "../../values/Input.ts";
import { createGenerator } from "../createGenerator.ts";
import type { Generator, GeneratorOptions } from "../Generator.ts";
import { Family, type Parent, type ParentSearch } from "./Family.ts";
import type { Ground, Nursery, Seed } from "./Ground.ts";
import { Remedies } from "./Remedies.ts";

/** How many configs a parent is tried with. */
const PARENT_TRIES = 6;
/** Beyond this many, a type gets no further parents. */
const MAX_FAMILY = 200;
/** Once a type has been created, one sequence in this many starts from a further seed. */
const SEED_EVERY = 4;

/** The parents of one type, each with its own search. */
export class Household extends Family<Search> implements Nursery {
  /** The types that the user has not allowed, and that would have been made, in the order of their need. */
  readonly lacking = new Set<string>();
  readonly ground: Ground;
  readonly #alike = new Map<string, Parent>();

  constructor(ground: Ground) {
    super();
    this.ground = ground;
  }

  raise: Nursery["raise"] = (type, seed, sample, role) => {
    const key = JSON.stringify([type, seed.config, seed.after.map(({ address }) => address), role]);
    return cached(this.#alike, key, () => {
      const parent = this.add({
        type,
        sample,
        search: new Search(this, this.ground.optionsOf(type), [() => seed], true),
      });
      if (this.size > MAX_FAMILY) parent.status = "failed";
      return parent;
    });
  };

  lacks(type: string): void {
    this.lacking.add(type);
  }
}

/** Looks for configs of one type that can be created: it feeds a generator with seeds, and with remedies for refusals. */
export class Search implements ParentSearch {
  readonly after: Parent[] = [];
  readonly generator: Generator;
  /** The first config that was created. */
  created?: InputObject;
  /** Why the guard held a config back, if it has. */
  doubt?: string;
  /** Some config has got past the guard. */
  hasSent = false;
  readonly #household: Household;
  readonly #remedies: Remedies;
  readonly #seeds: (() => Seed)[];
  /** Configs that are tried only if nothing else can be created. */
  readonly #reserves: InputObject[] = [];
  #tries = 0;

  /** @param isParent The first seed goes before the user's examples, since it is the one that suits the child. */
  constructor(household: Household, options: GeneratorOptions, seeds: (() => Seed)[], isParent = false) {
    this.#household = household;
    this.#seeds = seeds;
    this.generator = createGenerator({
      ...options,
      isParent: (reference) => household.target(reference) !== undefined,
    });
    this.#remedies = new Remedies(household.ground, household, options.type, this.after);
    if (isParent) this.#sow();
  }

  /** A sequence whose parents all have a config. */
  async next(onlyBases = false): Promise<ResourceCase | undefined> {
    const [household, { generator }] = [this.#household, this];
    const isDue = !this.created || this.#tries++ % SEED_EVERY === 0;
    for (let attempt = 0; attempt < MAX_FAMILY; attempt++) {
      if (isDue && !generator.hasDrafts) this.#sow();
      // What the guard has held back is not varied.
      const isSeeking = !this.created && this.#seeds.length + this.#reserves.length > 0;
      const sequence = await generator.next(onlyBases || isSeeking || (this.doubt !== undefined && !this.hasSent));
      if (!sequence && isSeeking) continue;
      if (!sequence) return undefined;
      const configs = resourceConfigs(sequence);
      if (await household.settle(configs, this.after)) return sequence;
      generator.withdraw(household.isLost);
      if (!this.created) generator.offer(this.#remedies.linker.relinked(allKnown(configs[0]!)));
    }
    return undefined;
  }

  async nextConfig(): Promise<InputObject | undefined> {
    const sequence = this.#tries++ < PARENT_TRIES ? await this.next(true) : undefined;
    return sequence && resourceConfigs(sequence)[0];
  }

  /** Learns from what became of the steps of a sequence at its own node. */
  observe(sequence: ResourceCase, results: InstanceResult[]): void {
    const configAt = (step: number): InputObject =>
      allKnown(resourceConfigs({ ...sequence, steps: sequence.steps.slice(step, step + 1) })[0] ?? {});
    const [refusal, { created, generator }] = [results.find(({ stage }) => stage), this];
    const isHeld = refusal?.stage === SAFETY;
    this.hasSent ||= results.some(({ stage, state }) => stage === "create" || state !== null);
    if (isHeld) this.doubt ??= refusal.errors[0]?.summary;
    if (results.some(({ step, state }) => step === 0 && state !== null)) this.created ??= configAt(0);
    const [config, error] = [configAt(refusal?.step ?? 0), formatDiagnostics(refusal?.errors ?? [])];
    if (refusal && !this.created) {
      const remedy = isHeld
        ? this.#remedies.forDoubt(config, error)
        : (this.#remedies.forRefusal(config, error) ?? this.#withLiteralName(config, error));
      if (remedy) return generator.offer(remedy);
    } else if (refusal && created) {
      const linked = this.#remedies.forAbsent(config, error) ?? config;
      const changed = Object.entries(linked).filter(([name, value]) => !equal(value, config[name]));
      if (changed.length > 0) generator.offer({ ...created, ...Object.fromEntries(changed) });
    }
    // The provider never saw what was held back, so that says nothing of it.
    if (!isHeld || refusal.step > 0)
      generator.observe(
        sequence,
        results.filter(({ stage }) => stage !== SAFETY),
      );
  }

  /** Gives each attribute that refers to a parent a second one, so that it can change. */
  allowMoves(): void {
    const household = this.#household;
    const twinOf = (reference: string): Input => {
      const parent = household.target(reference);
      if (!parent || !JSON.stringify(parent.config).includes(UNIQUE)) return { $ref: reference };
      const twin = Object.assign(household.add(parent), { status: parent.status });
      return { $ref: twin.address + reference.slice(parent.address.length) };
    };
    this.generator.note(mapReferences(this.created ?? {}, twinOf));
  }

  /** The reserve, if the backend knows of nothing with the name that we gave. */
  #withLiteralName(config: InputObject, error: string): InputObject | undefined {
    return this.#remedies.missesOwnName(config, error) ? this.#reserves.pop() : undefined;
  }

  #sow(): void {
    const seed = this.#seeds.shift()?.();
    if (!seed)
      return void (!this.created && this.#reserves.length > 0 && this.generator.offer(this.#reserves.shift()!));
    for (const parent of seed.after) if (!this.after.includes(parent)) this.after.push(parent);
    // Some names are not the user's to choose. The guard says whether a literal one may be sent.
    if (this.#reserves.length < 2 && !equal(seed.written, seed.config)) this.#reserves.push(seed.written);
    this.generator.offer(seed.config, seed.written);
  }
}
