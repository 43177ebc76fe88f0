import { leavesOf, type Input } from "../values/Input.ts";
import { compareNumbers } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";
import { configsOf, type Case } from "./Case.ts";

const TRIGGERS: [string, (leaf: Input) => boolean][] = [
  [
    "a large number",
    (leaf) => (isNumber(leaf) ? compareNumbers(leaf, 1e5) > 0 : typeof leaf === "string" && /[:[,] ?\d{16}/.test(leaf)),
  ],
  ["zero or less", (leaf) => isNumber(leaf) && compareNumbers(leaf, 0) <= 0],
  ["a null", (leaf) => leaf === null || (typeof leaf === "string" && /[:[,] ?null\b/.test(leaf))],
  ["an empty string", (leaf) => leaf === ""],
];

/**
 * The kind of value that a shrunk case needs, or undefined if ordinary ones do. It tells apart faults that show in the
 * same attribute, and names no attribute itself, so that one fault with several ways in stays one.
 */
export function triggerOf(sequence: Case): string | undefined {
  const leaves = configsOf(sequence).flatMap(leavesOf);
  return TRIGGERS.find(([, test]) => leaves.some(test))?.[0];
}
