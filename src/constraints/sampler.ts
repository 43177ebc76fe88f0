import * as fc from "fast-check";
import type { Arbitrary, Value } from "fast-check";
import { xorshift128plus } from "pure-rand/generator/xorshift128plus";

export type Sampler = <T>(arbitrary: Arbitrary<T>) => T;

/** One choice in this many favours small and extreme values, as it would some way into a run of fast-check's own. */
const BIAS = 6;

/** `fc.sample` makes the same source, but is asynchronous in version 5. */
function randomOf(seed: number): fc.Random {
  const generator = xorshift128plus(seed);
  generator.jump();
  return new fc.Random(generator);
}

/** Gives a function that draws one value after another. A seed always gives the same ones. */
export function sampler(seed: number, bias?: number): Sampler {
  const random = randomOf(seed);
  return (arbitrary) => arbitrary.generate(random, bias).value;
}

/** The values of a user's arbitrary, each with the context that it needs to shrink them later. */
export function withContext<T>(arbitrary: Arbitrary<T>): Arbitrary<Value<T>> {
  return fc.integer().map((seed) => arbitrary.generate(randomOf(seed), BIAS));
}
