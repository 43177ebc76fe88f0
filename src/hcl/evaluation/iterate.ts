import { unescapeKey } from "../../values/escapeKey.ts";
import { isUnknown, type Typed } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";
import { describe, entriesOf, kindOf, typedText } from "./typed.ts";

/** The keys and values that a `for` or a `dynamic` block goes through. Undefined if they are not known yet. */
export function iterate(collection: Typed): [key: Typed, value: Typed][] | undefined {
  const { $type, $value } = collection;
  if ($value === null || (typeof $type === "string" && $type !== "dynamic"))
    throw new ValueError(`cannot iterate over ${describe(collection)}`);
  if (isUnknown($value)) return undefined;
  return entriesOf(collection).map(([key, value]) => {
    if (kindOf(collection) === "set") return [value, value];
    return [typeof key === "string" ? typedText(unescapeKey(key)) : { $type: "number", $value: key }, value];
  });
}
