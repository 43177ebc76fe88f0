import type { Arbitrary } from "fast-check";
import { sourcesOf } from "./Dice.ts";

/** Gives a function that draws one value after another. A seed always gives the same ones. */
export function sampler(seed: number): <T>(arbitrary: Arbitrary<T>) => T {
  const [random] = sourcesOf(seed, 1);
  return (arbitrary) => arbitrary.generate(random!, undefined).value;
}
