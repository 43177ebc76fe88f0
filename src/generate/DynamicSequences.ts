import type { Arbitrary, Value as Drawn } from "fast-check";
import type { ResourceCase, ResourceStep } from "../config/ResourceCase.ts";
import { Dice } from "../constraints/Dice.ts";
import { alike } from "../pulumi/compare.ts";
import { fromStruct } from "../pulumi/struct.ts";
import type { Violation } from "../rules/Fault.ts";
import { allKnown } from "../values/allKnown.ts";
import { differences, type Difference } from "../values/differences.ts";
import { equal } from "../values/equal.ts";
import { formatValue } from "../values/formatValue.ts";
import { markerOf, type InputObject } from "../values/Input.ts";
import { formatPath } from "../values/Path.ts";
import { UsageError } from "../values/UsageError.ts";
import { isObject } from "../values/Value.ts";

export interface DynamicSequencesOptions {
  /** Makes the inputs of the resource. */
  inputs: Arbitrary<unknown>;
  /** The resource's name in cases. */
  name: string;
  seed: number;
  /** The inputs that may be unknown in a preview. */
  unknowns?: string[];
}

/** How many of a value's shrinks are looked at. A record gives those of its last field last. */
const MAX_SHRINKS = 600;
/** How many shrinks that make one kind of change are tried before the next kind gets its turn. */
const SHRINKS_PER_KIND = 8;

const apply = (config: InputObject): ResourceStep => ({ op: "apply", config });
const changeOf = (from: InputObject, to: InputObject): string =>
  JSON.stringify(differences(allKnown(from), allKnown(to)));

/** Tells apart the changes that a diff may treat differently: by input, by depth, and by what is left there. */
function kindOf({ path, actual }: Difference): string {
  return `${String(path[0])} ${path.length} ${actual === undefined ? "gone" : actual === 0 || alike(actual, null) ? "empty" : "other"}`;
}

/**
 * Makes and shrinks sequences. A diff that overlooks an input shows only when nothing else changes with it. So most
 * steps go between a value and one of its own shrinks, which differs in one place and is still the arbitrary's.
 */
export class DynamicSequences {
  readonly #options: DynamicSequencesOptions;
  readonly #dice: Dice;
  readonly #origins = new WeakMap<InputObject, Drawn<unknown>>();
  readonly #uses = new Map<string, number>();

  constructor(options: DynamicSequencesOptions) {
    this.#options = options;
    this.#dice = new Dice(options.seed);
  }

  next(): ResourceCase {
    const dice = this.#dice;
    const configs = [this.#draw()];
    for (let more = 1 + dice.below(3); more > 0; more--) {
      const near = dice.chance(0.85) && this.#neighbour(configs.at(-1) as InputObject);
      configs.push(near || this.#draw());
    }
    if (dice.chance(0.5)) configs.reverse();
    const steps = configs.flatMap((config): ResourceStep[] => {
      const unknown = dice.chance(0.3) ? dice.pick(this.#options.unknowns ?? []) : undefined;
      const step = apply(this.#config(this.#origins.get(config) as Drawn<unknown>, unknown ? [unknown] : []));
      return [
        step,
        ...(dice.chance(0.4) ? [{ op: "refresh" } as const] : []),
        ...(dice.chance(0.05) ? [{ op: "destroy" } as const] : []),
      ];
    });
    return { format: 1, resource: this.#options.name, steps };
  }

  /** Simpler sequences, boldest first. */
  *shrink(sequence: ResourceCase): Iterable<ResourceCase> {
    const { steps } = sequence;
    for (let index = 0; index < steps.length && steps.length > 1; index++)
      yield { ...sequence, steps: steps.toSpliced(index, 1) };
    const options = steps.map((step) => (step.op === "apply" ? this.#simpler(step.config) : []));
    const byChange = steps.map((step, index) =>
      step.op === "apply" ? new Map(options[index]?.map((one) => [changeOf(step.config, one), one])) : undefined,
    );
    // What steps have in common must shrink in all of them at once, or it would become a second change.
    for (const change of new Set(byChange.flatMap((changes) => [...(changes?.keys() ?? [])]))) {
      const simpler = byChange.map((changes) => changes?.get(change));
      yield { ...sequence, steps: steps.map((step, index) => (simpler[index] ? apply(simpler[index]) : step)) };
    }
    for (const [index, configs] of options.entries())
      for (const config of configs) yield { ...sequence, steps: steps.with(index, apply(config)) };
  }

  #draw(): InputObject {
    return this.#config(this.#options.inputs.generate(this.#dice.random, this.#dice.chance(0.3) ? 2 : undefined));
  }

  #neighbour(config: InputObject): InputObject | undefined {
    const dice = this.#dice;
    const { inputs } = this.#options;
    const origin = this.#origins.get(config) as Drawn<Record<string, unknown>>;
    // One input of another draw also reaches values that are no shrink of each other, if the arbitrary vouches for it.
    const other = this.#origins.get(this.#draw()) as Drawn<Record<string, unknown>>;
    const name = dice.pick(Object.keys(other.value)) ?? "";
    const value = { ...origin.value, [name]: other.value[name] };
    if (dice.chance(0.3) && !equal(fromStruct(value), config) && inputs.canShrinkWithoutContext(value))
      return this.#config({ value, context: undefined } as Drawn<unknown>);
    // The rarest kind of change goes first, so that a few sequences reach all that each input can do.
    const uses = (kind: string): number => this.#uses.get(kind) ?? 0;
    const [kind, shrinks] = [...this.#shrinks(config)].sort(([a], [b]) => uses(a) - uses(b))[0] ?? [];
    if (!kind || !shrinks) return undefined;
    this.#uses.set(kind, uses(kind) + 1);
    return this.#config(dice.pick(shrinks) as Drawn<unknown>);
  }

  #simpler(config: InputObject): InputObject[] {
    const unknown = Object.keys(config).filter((name) => markerOf(config[name]) === "$unknown");
    const shrinks = [...this.#shrinks(config).values()].flatMap((some) => some.slice(0, SHRINKS_PER_KIND));
    const known = unknown.length > 0 ? [this.#config(this.#origins.get(config) as Drawn<unknown>)] : [];
    return [...known, ...shrinks.map((drawn) => this.#config(drawn, unknown))];
  }

  /** The shrinks of a config, by the kind of change that they make. */
  #shrinks(config: InputObject): Map<string, Drawn<unknown>[]> {
    const { inputs } = this.#options;
    const origin = this.#origins.get(config) as Drawn<unknown>;
    const known = fromStruct(origin.value);
    const kinds = new Map<string, Drawn<unknown>[]>();
    let count = 0;
    // A context remembers which shrinks were tried on the way to a value, and here none has been.
    const context = inputs.canShrinkWithoutContext(origin.value) ? undefined : origin.context;
    for (const drawn of inputs.shrink(origin.value, context)) {
      if (++count > MAX_SHRINKS) break;
      const kind = differences(known, fromStruct(drawn.value)).slice(0, 2).map(kindOf).join();
      if (kind && !kinds.get(kind)?.push(drawn)) kinds.set(kind, [drawn]);
    }
    return kinds;
  }

  #config(origin: Drawn<unknown>, unknown: string[] = []): InputObject {
    const invalid: Violation[] = [];
    const value = fromStruct(origin.value, invalid);
    if (!isObject(value)) throw new UsageError(`options: inputs: expected objects, and it made ${formatValue(value)}`);
    // A program may leave an input undefined, and the provider then does not get it.
    const problem = invalid.find(({ message }) => !message.startsWith("is undefined"));
    if (problem) throw new UsageError(`options: inputs: ${formatPath(problem.path)} ${problem.message}`);
    const config = value as InputObject;
    for (const name of unknown) if (config[name] !== undefined) config[name] = { $unknown: config[name] };
    this.#origins.set(config, origin);
    return config;
  }
}
