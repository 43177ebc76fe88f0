import * as fc from "fast-check";
import type { Arbitrary, Value as Drawn } from "fast-check";
import type { ResourceCase, ResourceStep } from "../config/ResourceCase.ts";
import { sampler, withContext, type Sampler } from "../constraints/sampler.ts";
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
import { weighted } from "./combinators.ts";
import { optionalStep } from "./Draft.ts";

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
const AFTER_APPLY = fc.tuple(optionalStep([{ op: "refresh" }, 40]), optionalStep([{ op: "destroy" }, 5]));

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
  readonly #sample: Sampler;
  readonly #origins = new WeakMap<InputObject, Drawn<unknown>>();
  readonly #uses = new Map<string, number>();

  constructor(options: DynamicSequencesOptions) {
    this.#options = options;
    this.#sample = sampler(options.seed);
  }

  next(): ResourceCase {
    const fresh = withContext(this.#options.inputs);
    const paths = fc
      .tuple(fresh, fc.integer({ min: 1, max: 3 }))
      .chain(([first, moves]) => this.#paths([first], moves))
      .chain((path) => fc.constantFrom(path, path.toReversed()));
    const steps = paths.chain((path) => fc.tuple(...path.map((origin) => this.#steps(origin))));
    return { format: 1, resource: this.#options.name, steps: this.#sample(steps).flat() };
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

  /** The values, and so many more after them. */
  #paths(path: Drawn<unknown>[], moves: number): Arbitrary<Drawn<unknown>[]> {
    if (moves === 0) return fc.constant(path);
    const [last, fresh] = [path.at(-1) as Drawn<unknown>, withContext(this.#options.inputs)];
    const shrunk = fresh.chain((other) => this.#rarestShrinks(last) ?? fc.constant(other));
    const crossed = fresh.chain((other) => this.#crossings(last, other) ?? shrunk);
    const next = weighted([12, shrunk], [5, crossed], [3, fresh]);
    return next.chain((origin) => this.#paths([...path, origin], moves - 1));
  }

  /** One input of another draw reaches values that are no shrink of each other, if the arbitrary vouches for them. */
  #crossings(origin: Drawn<unknown>, other: Drawn<unknown>): Arbitrary<Drawn<unknown>> | undefined {
    const [config, { inputs }] = [this.#config(origin), this.#options];
    const values = Object.entries(other.value ?? {})
      .map(([name, input]) => ({ ...(origin.value as object), [name]: input }))
      .filter((value) => !equal(fromStruct(value), config) && inputs.canShrinkWithoutContext(value));
    return values.length > 0 ? fc.constantFrom(...values).map((value) => new fc.Value(value, undefined)) : undefined;
  }

  /** The rarest kind of change goes first, so that a few sequences reach all that each input can do. */
  #rarestShrinks(origin: Drawn<unknown>): Arbitrary<Drawn<unknown>> | undefined {
    const uses = (kind: string): number => this.#uses.get(kind) ?? 0;
    const [kind, shrinks] = [...this.#shrinks(origin)].sort(([a], [b]) => uses(a) - uses(b))[0] ?? [];
    if (!kind || !shrinks) return undefined;
    this.#uses.set(kind, uses(kind) + 1);
    return fc.constantFrom(...shrinks);
  }

  /** An apply of the value, perhaps with one input unknown, and what follows it. */
  #steps(origin: Drawn<unknown>): Arbitrary<ResourceStep[]> {
    const { unknowns = [] } = this.#options;
    const unknown = fc.subarray(unknowns, { maxLength: Math.min(1, unknowns.length) });
    return fc
      .tuple(weighted([3, unknown], [2, fc.constant<string[]>([])]), AFTER_APPLY)
      .map(([names, after]) => [apply(this.#config(origin, names)), ...after.flat()]);
  }

  #simpler(config: InputObject): InputObject[] {
    const unknown = Object.keys(config).filter((name) => markerOf(config[name]) === "$unknown");
    const origin = this.#origins.get(config) as Drawn<unknown>;
    const shrinks = [...this.#shrinks(origin).values()].flatMap((some) => some.slice(0, SHRINKS_PER_KIND));
    const known = unknown.length > 0 ? [this.#config(origin)] : [];
    return [...known, ...shrinks.map((drawn) => this.#config(drawn, unknown))];
  }

  /** The shrinks of a value, by the kind of change that they make. */
  #shrinks(origin: Drawn<unknown>): Map<string, Drawn<unknown>[]> {
    const { inputs } = this.#options;
    const known = this.#config(origin);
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
