import { equal } from "./equal.ts";
import type { Path } from "./Path.ts";
import { memberType, type Type } from "./Type.ts";
import { isObject, isTyped, type Value } from "./Value.ts";

/** A place where two values differ. A side that has nothing there is undefined. */
export interface Difference {
  path: Path;
  expected?: Value;
  actual?: Value;
}

/**
 * The innermost places where two pieces of plain data differ. Arrays of unequal length differ as a whole. Given a
 * type, so do sets, and map keys are told from attribute names.
 */
export function differences(expected: unknown, actual: unknown, type?: Type, path: Path = []): Difference[] {
  if (equal(expected, actual)) return [];
  if (isTyped(expected) && isTyped(actual) && equal(expected.$type, actual.$type)) {
    return differences(expected.$value, actual.$value, expected.$type, path);
  }
  if (Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length && type?.[0] !== "set") {
    return expected.flatMap((one, i) => differences(one, actual[i], type && memberType(type, i), [...path, i]));
  }
  if (isObject(expected) && isObject(actual)) {
    const own = (object: object, key: string): unknown => Object.getOwnPropertyDescriptor(object, key)?.value;
    return [...new Set([...Object.keys(expected), ...Object.keys(actual)])].flatMap((key) =>
      differences(own(expected, key), own(actual, key), type && memberType(type, key), [
        ...path,
        type?.[0] === "map" ? { key } : key,
      ]),
    );
  }
  return [{ path, expected: expected as Value | undefined, actual: actual as Value | undefined }];
}
