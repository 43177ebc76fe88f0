import * as fc from "fast-check";
import type { Arbitrary } from "fast-check";

/** `fc.oneof`, with each weight written in front of its arbitrary. */
export function weighted<T>(...choices: [number, Arbitrary<T>][]): Arbitrary<T> {
  return fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
}

/** `fc.constantFrom` for a list that may be empty, in which case it gives undefined. */
export function among<T>(values: T[]): Arbitrary<T | undefined> {
  return values.length > 0 ? fc.constantFrom(...values) : fc.constant(undefined);
}
