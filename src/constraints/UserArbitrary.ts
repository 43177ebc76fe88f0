import type { Arbitrary, Value } from "fast-check";
import type { Input } from "../values/Input.ts";
import { withContext, type Sampler } from "./sampler.ts";

const REMEMBERED = 1000;
const MAX_SHRINKS = 30;

/** Recognises an arbitrary by its methods, since the user's copy of fast-check need not be ours. */
export function isArbitrary(hint: unknown): hint is Arbitrary<unknown> {
  const { generate, shrink } = (hint ?? {}) as Partial<Arbitrary<unknown>>;
  return typeof generate === "function" && typeof shrink === "function";
}

/** A user's arbitrary. Cases are plain data, so this remembers where recent values came from in order to shrink them. */
export class UserArbitrary {
  readonly values: Arbitrary<Input>;
  readonly draw: () => Input;
  readonly #arbitrary: Arbitrary<unknown>;
  readonly #convert: (data: unknown) => Input;
  readonly #origins = new Map<string, Value<unknown>>();

  constructor(arbitrary: Arbitrary<unknown>, convert: (data: unknown) => Input, sample: Sampler) {
    this.#arbitrary = arbitrary;
    this.#convert = convert;
    this.values = withContext(arbitrary).map((origin) => this.#remember(origin));
    this.draw = () => sample(this.values);
  }

  /** Simpler values that the arbitrary could have made. */
  *shrink(input: Input): Iterable<Input> {
    const origin = this.#origins.get(JSON.stringify(input));
    if (!origin) return;
    let count = 0;
    for (const simpler of this.#arbitrary.shrink(origin.value, origin.context)) {
      if (++count > MAX_SHRINKS) return;
      yield this.#remember(simpler);
    }
  }

  #remember(origin: Value<unknown>): Input {
    const input = this.#convert(origin.value);
    const key = JSON.stringify(input);
    this.#origins.delete(key);
    this.#origins.set(key, origin);
    if (this.#origins.size > REMEMBERED) this.#origins.delete(this.#origins.keys().next().value as string);
    return input;
  }
}
