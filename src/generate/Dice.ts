import fc, { type Arbitrary, type Random } from "fast-check";

/** Yields fast-check's own source of randomness, so that it can be kept between draws. */
class Source extends fc.Arbitrary<Random> {
  generate(random: Random): fc.Value<Random> {
    return new fc.Value(random, undefined);
  }

  canShrinkWithoutContext(_value: unknown): _value is Random {
    return false;
  }

  shrink(): never {
    throw new Error("a source of randomness does not shrink");
  }
}

/** Every random choice of one generator. */
export class Dice {
  readonly random: Random;

  constructor(seed: number) {
    this.random = fc.sample(new Source(), { seed, numRuns: 1 })[0] as Random;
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
