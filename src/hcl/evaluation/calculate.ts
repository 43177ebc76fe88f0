import { numberText, parseNumber } from "../../values/numbers.ts";
import type { BigNumber } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";
import { CannotEvaluate } from "./Budget.ts";

// Core computes with binary floats of 512 bits, and prints the shortest decimal that reads back as the same float.

type Fraction = [numerator: bigint, denominator: bigint];

const BITS = 512;
/** A decimal of up to this many digits always survives the way through a float. */
const SAFE_DIGITS = 153;
const MAX_DIGITS = 1000;

function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}

/** The nearest integer, and of two the even one. The denominator is positive. */
export function rounded([top, bottom]: Fraction): bigint {
  const [whole, twiceRest] = [top / bottom, magnitude(top % bottom) * 2n];
  const isUp = twiceRest > bottom || (twiceRest === bottom && whole % 2n !== 0n);
  return isUp ? whole + (top < 0n ? -1n : 1n) : whole;
}

function scaled([top, bottom]: Fraction, base: number, power: number): Fraction {
  const factor = BigInt(base) ** BigInt(Math.abs(power));
  return power < 0 ? [top, bottom * factor] : [top * factor, bottom];
}

/** The fraction to so many significant digits of a base: those digits, and the power that they are multiplied by. */
function significant(fraction: Fraction, base: number, digits: number): [bigint, number] {
  const guess = magnitude(fraction[0]).toString(base).length - fraction[1].toString(base).length;
  const [top, bottom] = scaled(fraction, base, -guess);
  const power = guess + Number(magnitude(top) >= bottom) - digits;
  return [rounded(scaled(fraction, base, -power)), power];
}

function toFloat(fraction: Fraction): Fraction {
  const [mantissa, power] = significant(fraction, 2, BITS);
  return scaled([mantissa, 1n], 2, power);
}

/** The exact value of the float that core holds for a number. */
export function fractionOf(number: number | BigNumber): Fraction {
  const text = numberText(number);
  if (text.length > MAX_DIGITS)
    throw new CannotEvaluate(`a number has more than ${MAX_DIGITS} digits, which is the limit`);
  const [whole = "", decimals = ""] = text.split(".");
  return toFloat(scaled([BigInt(whole + decimals), 1n], 10, -decimals.length));
}

function shortest(float: Fraction): number | BigNumber {
  for (let digits = SAFE_DIGITS; ; digits++) {
    const [mantissa, power] = significant(float, 10, digits);
    const [top, bottom] = toFloat(scaled([mantissa, 1n], 10, power));
    if (top * float[1] === float[0] * bottom) return parseNumber(`${mantissa}e${power}`) as number | BigNumber;
  }
}

function operate(operator: string, [a, b]: Fraction, [c, d]: Fraction): Fraction {
  if (operator === "*") return toFloat([a * c, b * d]);
  if (operator === "/") return toFloat([a * d * (c < 0n ? -1n : 1n), b * magnitude(c)]);
  if (operator !== "%") return toFloat([operator === "+" ? a * d + c * b : a * d - c * b, b * d]);
  const [top, bottom] = operate("/", [a, b], [c, d]);
  return operate("-", [a, b], operate("*", [top / bottom, 1n], [c, d]));
}

/** `+`, `-`, `*`, `/` or `%` of two numbers. `onSlowPath` is told when doubles do not suffice. */
export function calculate(
  operator: string,
  a: number | BigNumber,
  b: number | BigNumber,
  onSlowPath: () => void,
): number | BigNumber {
  if (b === 0 && operator === "%") return a;
  if (b === 0 && operator === "/") throw new ValueError("division by zero");
  if (Number.isInteger(a) && Number.isInteger(b)) {
    const [x, y] = [a as number, b as number];
    const result = { "+": x + y, "-": x - y, "*": x * y, "%": x % y, "/": x % y === 0 ? x / y : NaN }[operator];
    if (Number.isSafeInteger(result)) return (result as number) + 0;
  }
  onSlowPath();
  return shortest(operate(operator, fractionOf(a), fractionOf(b)));
}
