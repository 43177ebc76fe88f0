import { isIPv4, isIPv6 } from "node:net";
import { compareNumbers } from "../../values/numbers.ts";
import type { Typed } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";
import { CannotEvaluate } from "../evaluation/Budget.ts";
import { typedText } from "../evaluation/typed.ts";
import { outsideSubset } from "../syntax/SourceError.ts";
import { integerOf, type HclFunction } from "./HclFunction.ts";

/** Core's own limit. */
const MAX_RANGE = 1024;

function extreme(sign: number): HclFunction {
  const isBetter = (a: Typed, b: Typed): boolean => compareNumbers(a.$value as number, b.$value as number) === sign;
  const call = (given: Typed[]): Typed => given.reduce((best, one) => (isBetter(one, best) ? one : best));
  return { parameters: ["number"], rest: "number", returns: "number", call };
}

function range(given: Typed[]): Typed {
  const numbers = given.map(({ $value }) => $value as number);
  if (!numbers.every(Number.isInteger)) throw new CannotEvaluate(outsideSubset("a fraction or a very long number"));
  const [start = 0, end = 0, step = end < start ? -1 : 1] = numbers.length === 1 ? [0, ...numbers] : numbers;
  const length = start === end ? 0 : Math.ceil((end - start) / step);
  if ((step === 0 && start !== end) || (end - start) * step < 0)
    throw new ValueError("the step must lead from the start to the end");
  if (length > MAX_RANGE) throw new ValueError(`more than ${MAX_RANGE} numbers, which is the limit`);
  return { $type: ["list", "number"], $value: Array.from({ length }, (_, index) => start + index * step + 0) };
}

function cidrsubnet([prefix, more, number]: Typed[]): Typed {
  const [, address = "", bits] = /^(.*)\/(\d+)$/.exec(prefix!.$value as string) ?? [];
  if (isIPv6(address)) throw new CannotEvaluate(outsideSubset("an IPv6 prefix"));
  if (!isIPv4(address) || Number(bits) > 32) throw new ValueError("the prefix is not in CIDR notation");
  const [added, index] = [integerOf(more!), integerOf(number!)];
  if (added < 0 || index < 0) throw new CannotEvaluate(outsideSubset("a negative number"));
  const [size, length] = [2 ** (32 - Number(bits)), Number(bits) + added];
  if (length > 32 || index >= 2 ** added) throw new ValueError("the prefix has no such subnet");
  const given = address.split(".").reduce((sum, octet) => sum * 256 + Number(octet), 0);
  const first = given - (given % size) + index * 2 ** (32 - length);
  return typedText(`${[24, 16, 8, 0].map((shift) => (first >>> shift) & 255).join(".")}/${length}`);
}

export const NUMBER_FUNCTIONS: Record<string, HclFunction> = {
  cidrsubnet: { parameters: ["string", "number", "number"], returns: "string", call: cidrsubnet },
  max: extreme(1),
  min: extreme(-1),
  range: { parameters: ["number"], rest: "number", most: 3, returns: ["list", "number"], call: range },
};
