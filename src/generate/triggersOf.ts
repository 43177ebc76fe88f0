import { stepInputs, type Case } from "../config/Case.ts";
import { leavesOf, type Input } from "../values/Input.ts";
import { compareNumbers } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";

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
 * The kinds of unusual value in a case. For shrunk cases they tell apart faults that show in the same attribute. They
 * name no attribute themselves, so that one fault with several ways in stays one.
 */
export function triggersOf(sequence: Case): string[] {
  const leaves = stepInputs(sequence).flatMap(([, input]) => leavesOf(input));
  return TRIGGERS.filter(([, test]) => leaves.some(test)).map(([trigger]) => trigger);
}
