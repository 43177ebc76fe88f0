import { durationMs } from "../values/durationMs.ts";
import type { Input } from "../values/Input.ts";
import { compareNumbers } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";

const LARGE = 1000;
const LONG_MS = 100;

/** A small value in place of one that may well ask for time or memory. Any other is returned as it is. */
export function cheaper(leaf: Input): Input {
  if (isNumber(leaf)) return compareNumbers(leaf, LARGE) >= 0 ? 1 : compareNumbers(leaf, -LARGE) <= 0 ? -1 : leaf;
  if (typeof leaf !== "string") return leaf;
  if (/^\d{4,}$/.test(leaf)) return "1";
  return (durationMs(leaf) ?? 0) >= LONG_MS ? "1ms" : leaf;
}

export function isCostlyValue(leaf: Input): boolean {
  return cheaper(leaf) !== leaf;
}
