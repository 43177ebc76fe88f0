import { mapResourceInputs, resourceConfigs, type ResourceCase } from "../config/ResourceCase.ts";
import { leavesOf, mapLeaves, type Input } from "../values/Input.ts";
import { compareNumbers } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";

const LARGE = 1000;
const DURATION = /^(\d+(\.\d+)?(ms|s|m|h))+$/;

function cheaper(leaf: Input): Input {
  if (isNumber(leaf)) return compareNumbers(leaf, LARGE) >= 0 ? 1 : compareNumbers(leaf, -LARGE) <= 0 ? -1 : leaf;
  if (typeof leaf !== "string") return leaf;
  if (/^\d{4,}$/.test(leaf)) return "1";
  return DURATION.test(leaf) && !/^(\d{1,2}ms|0[smh]|0\.0\d*s)$/.test(leaf) ? "1ms" : leaf;
}

export function isCostlyValue(leaf: Input): boolean {
  return cheaper(leaf) !== leaf;
}

/** True if a case has a value that may well ask for time or memory: a large number or a duration. */
export function isCostly(sequence: ResourceCase): boolean {
  return resourceConfigs(sequence).some((config) => leavesOf(config).some(isCostlyValue));
}

/** The case with every such value made small. If that one is quick, the slowness was asked for. */
export function withoutCost(sequence: ResourceCase): ResourceCase {
  return mapResourceInputs(sequence, (input) => mapLeaves(input, cheaper));
}
