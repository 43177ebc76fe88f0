import { compareNumbers } from "../values/numbers.ts";
import { hasUnknown, isNumber, isUnknown, members, type Refinements, type Value } from "../values/Value.ts";

/** False if what was promised about an unknown value rules out the value that it became. */
export function fitsRefinements(refinements: Refinements, value: Value, isSet: boolean): boolean {
  const { notNull, prefix = "", min, max, minLength = 0, maxLength = Infinity } = refinements;
  if (isUnknown(value)) return true;
  if (value === null) return !notNull;
  if (typeof value === "string") return value.startsWith(prefix);
  if (isNumber(value)) {
    const above = !min || compareNumbers(value, min[0]) >= (min[1] ? 0 : 1);
    return above && (!max || compareNumbers(max[0], value) >= (max[1] ? 0 : 1));
  }
  const { length } = members(value);
  return length >= minLength && (isSet && hasUnknown(value) ? 1 : length) <= maxLength;
}
