import * as fc from "fast-check";
import type { Arbitrary, Random } from "fast-check";
import { xorshift128plus } from "pure-rand/generator/xorshift128plus";

/** Independent sources of randomness from one seed. `fc.sample` makes the same ones, but is asynchronous in version 5. */
export function sourcesOf(seed: number, count: number): Random[] {
  const generator = xorshift128plus(seed);
  return Array.from({ length: count }, () => (generator.jump(), new fc.Random(generator)));
}

/** Every random choice of one generator. */
export class Dice {
  readonly random: Random;

  constructor(seed: number) {
    this.random = sourcesOf(seed, 1)[0] as Random;
  }

  /** A whole number from 0 up to, but not including, `limit`. */
  below(limit: number): number {
    return this.random.nextInt(0, Math.max(0, limit - 1));
  }

  chance(probability: number): boolean {
    return this.below(1000) < probability * 1000;
  }

  pick<T>(choices: readonly T[]): T | undefined {
    return choices[this.below(choices.length)];
  }

  draw<T>(arbitrary: Arbitrary<T>): T {
    return arbitrary.generate(this.random, undefined).value;
  }
}
