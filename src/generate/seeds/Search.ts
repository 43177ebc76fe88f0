import { mapReferences } from "../../config/references.ts";
import { resourceConfigs, type ResourceCase } from "../../config/ResourceCase.ts";
import { UNIQUE } from "../../config/unique.ts";
import type { InstanceResult } from "../../driver/Journal.ts";
import { saysLacking } from "../../driver/errorWords.ts";
import { SAFETY } from "../../terraform/admit.ts";
import { allKnown } from "../../values/allKnown.ts";
import { equal } from "../../values/equal.ts";
import type { Input, InputObject } from "../../values/Input.ts";
import { createGenerator } from "../createGenerator.ts";
import type { Generator, GeneratorOptions } from "../Generator.ts";
import { refusedWith, type Refused } from "./blame.ts";
import type { Family, Parent, ParentSearch } from "./Family.ts";
import type { Ground, Nursery, Seed } from "./Ground.ts";
import { Remedies } from "./Remedies.ts";

/** How many configs a parent is tried with, and how many of them in a row may earn the answer of the one before. */
const [PARENT_TRIES, PARENT_REPEATS] = [6, 2];
/** How many sequences in a row may be dropped for want of a parent. */
const ATTEMPTS = 100;
/** Once a type has been created, one sequence in this many starts from a further seed. */
const SEED_EVERY = 4;

type Home = Family & Nursery & { ground: Ground };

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
  readonly #household: Home;
  readonly #hasBackend: boolean;
  readonly #remedies: Remedies;
  readonly #seeds: (() => Seed)[];
  /** The latest seed with the name that its example has, for a type whose names are not the user's to choose. */
  #literal?: InputObject;
  #tries = 0;

  /** @param isParent The first seed goes before the user's examples, since it is the one that suits the child. */
  constructor(household: Home, options: GeneratorOptions, seeds: (() => Seed)[], isParent = false) {
    this.#household = household;
    this.#hasBackend = options.backend;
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
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (isDue && !generator.hasDrafts) this.#sow();
      // What the guard has held back is not varied.
      const isSeeking = !this.created && this.#seeds.length > 0;
      const sequence = await generator.next(onlyBases || isSeeking || (this.doubt !== undefined && !this.hasSent));
      // Validation may take no name but a literal one.
      if (!sequence && !this.hasSent && this.#literal) generator.offer(this.#takeLiteral()!);
      if (!sequence && (isSeeking || generator.hasDrafts)) continue;
      if (!sequence) return undefined;
      const configs = resourceConfigs(sequence);
      if (await household.settle(configs, this.after)) return sequence;
      generator.withdraw(household.isLost);
      if (!this.created) generator.offer(this.#remedies.linker.relinked(allKnown(configs[0]!)));
    }
    return undefined;
  }

  async nextConfig(): Promise<InputObject | undefined> {
    const sequence =
      this.#tries++ < PARENT_TRIES && this.#remedies.repeats < PARENT_REPEATS ? await this.next(true) : undefined;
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
    const [config, refused] = [configAt(refusal?.step ?? 0), refusedWith(refusal?.errors ?? [])];
    if (refusal && !this.created) {
      const remedy = isHeld
        ? this.#remedies.forDoubt(config, refused.error)
        : (this.#remedies.forRefusal(config, refused) ?? this.#forName(config, refused));
      if (remedy) return generator.offer(remedy);
    } else if (refusal && created) {
      const linked = this.#remedies.forAbsent(config, refused.error) ?? config;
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
      // In a backend, the same config with no name of ours may be the same object.
      if (!parent || (this.#hasBackend && !JSON.stringify(parent.config).includes(UNIQUE))) return { $ref: reference };
      const twin = Object.assign(household.add(parent), { status: parent.status });
      return { $ref: twin.address + reference.slice(parent.address.length) };
    };
    this.generator.note(mapReferences(this.created ?? {}, twinOf));
  }

  /** The guard says whether a literal name may be sent. */
  #forName(config: InputObject, refused: Refused): InputObject | undefined {
    const isMeant =
      saysLacking(refused.reason) || /\b(invalid|unsupported|not (supported|allowed))\b/i.test(refused.reason);
    return isMeant && this.#remedies.blamesName(config, refused) ? this.#takeLiteral() : undefined;
  }

  #takeLiteral(): InputObject | undefined {
    const literal = this.#literal;
    this.#literal = undefined;
    return literal;
  }

  #sow(): void {
    const seed = this.#seeds.shift()?.();
    if (!seed) return;
    for (const parent of seed.after) if (!this.after.includes(parent)) this.after.push(parent);
    if (!equal(seed.written, seed.config)) this.#literal = seed.written;
    this.generator.offer(seed.config, seed.written);
  }
}
