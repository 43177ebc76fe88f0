import { compareNumbers, numberText, toNumber, type Numeric } from "../values/numbers.ts";

/** The least whole number that a double cannot hold. */
export const ABOVE_DOUBLES = toNumber(2n ** 53n + 1n);
export const INT64_MAX = toNumber(2n ** 63n - 1n);

/** Inclusive limits: of a number, of a string's length, or of a collection's size. */
export interface Bounds {
  min?: Numeric;
  max?: Numeric;
}

export function isWithin(size: Numeric, { min = -Infinity, max = Infinity }: Bounds): boolean {
  return compareNumbers(size, min) >= 0 && compareNumbers(size, max) <= 0;
}

/** A number moved by a whole amount. */
export function shifted(value: Numeric, by: number): Numeric {
  return typeof value === "number" && !Number.isInteger(value)
    ? value + by
    : toNumber(BigInt(numberText(value).split(".")[0] as string) + BigInt(by));
}
