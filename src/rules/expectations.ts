import { isSelector, parseAddress } from "../config/parseAddress.ts";
import { convert } from "../values/convert.ts";
import { isInputObject, type Input, type InputObject } from "../values/Input.ts";
import { canonicalText } from "../values/makeSet.ts";
import { valueAt, type Path } from "../values/Path.ts";
import { primitiveText } from "../values/primitiveText.ts";
import type { Block } from "../values/Schema.ts";
import { typeAt } from "../values/typeAt.ts";
import { messageOf } from "../values/UsageError.ts";
import { isUnknown, unwrap, type Value } from "../values/Value.ts";
import { fault, type Fault } from "./Fault.ts";

function patternOf(expected: Input): Input | undefined {
  return isInputObject(expected) ? expected.$matches : undefined;
}

/** Throws if the expected value could never be compared with what is at the path. */
function holds(block: Block, path: Path, expected: Input, actual: Value): boolean {
  const pattern = patternOf(expected);
  if (pattern === undefined)
    return canonicalText(convert(typeAt(block.type, path)!, expected, "plan")) === canonicalText(actual);
  if (isUnknown(pattern)) return false;
  if (typeof pattern !== "string") throw new Error("$matches takes a regular expression, as a string");
  const [expression, text] = [new RegExp(pattern), primitiveText(actual)];
  return text !== undefined && expression.test(text);
}

/** What is wrong with one entry of `expect` whatever the object is, if anything. */
export function expectationMistake(block: Block, text: string, expected: Input): string | undefined {
  const path = parseAddress(text);
  if (!path || path.some(isSelector) || !typeAt(block.type, path as Path))
    return `no such attribute; the schema has ${Object.keys(block.type[1]).join(", ")}`;
  try {
    return void holds(block, path as Path, expected, null);
  } catch (error) {
    return messageOf(error);
  }
}

/** A fault for each expectation that an object does not meet. Their expressions must have been evaluated. */
export function failedExpectations(block: Block, expect: InputObject, object: Value): Fault[] {
  return Object.entries(expect).flatMap(([text, expected]) => {
    const path = parseAddress(text) as Path;
    const actual = valueAt(object, path);
    const problem = expectationMistake(block, text, expected);
    if (!problem && holds(block, path, expected, unwrap(actual ?? null))) return [];
    const pattern = patternOf(expected);
    const message = problem ?? (pattern === undefined ? "is not as expected" : "does not match the pattern");
    const violations = [{ path, message, expected: (pattern ?? expected) as Value, actual }];
    return fault("expectation", "An expectation does not hold", { violations, sides: ["expected", "actual"] });
  });
}
