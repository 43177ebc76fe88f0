import Big from "big.js";
import type { BigNumber } from "./Value.ts";

export type Numeric = number | BigNumber;

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?$/i;

/** The canonical form of decimal text, or undefined if the text is no number. */
export function parseNumber(text: string): Numeric | undefined {
  if (!DECIMAL.test(text)) return undefined;
  const exact = new Big(text.replace(/^\+/, ""));
  const double = Number(text);
  const fits = Number.isSafeInteger(double) || (Number.isFinite(double) && !Number.isInteger(double));
  return fits && exact.eq(double) ? double + 0 : { $number: exact.toFixed() };
}

/** The canonical form of a double or an integer. As in core, integers count by exact value, fractions by shortest text. */
export function toNumber(value: number | bigint): Numeric {
  const double = Number(value);
  return Number.isInteger(double) && !Number.isSafeInteger(double) ? { $number: BigInt(value).toString() } : double + 0;
}

/** Decimal text with no exponent. */
export function numberText(value: Numeric): string {
  if (typeof value !== "number") return value.$number;
  const text = String(value);
  return text.includes("e") ? new Big(text).toFixed() : text;
}

export function compareNumbers(a: Numeric, b: Numeric): number {
  if (typeof a === "number" && typeof b === "number") return a === b ? 0 : a < b ? -1 : 1;
  if (typeof a === "number" && !Number.isFinite(a)) return Math.sign(a);
  if (typeof b === "number" && !Number.isFinite(b)) return -Math.sign(b);
  return new Big(numberText(a)).cmp(numberText(b));
}
