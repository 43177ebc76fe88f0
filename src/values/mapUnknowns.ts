import { makeSet } from "./makeSet.ts";
import { mapObject } from "./mapObject.ts";
import { memberType, type Type } from "./Type.ts";
import { hasUnknown, isTyped, isUnknown, type Value, type ValueObject } from "./Value.ts";

/** Replaces every unknown in a value. */
export function mapUnknowns(type: Type, value: Value, replace: () => Value): Value {
  if (!hasUnknown(value)) return value;
  if (isUnknown(value)) return replace();
  if (isTyped(value)) return { $type: value.$type, $value: mapUnknowns(value.$type, value.$value, replace) };
  const inner = (one: Value, key: string | number): Value => mapUnknowns(memberType(type, key) as Type, one, replace);
  if (!Array.isArray(value)) return mapObject(value as ValueObject, inner);
  return type[0] === "set" ? makeSet(value.map(inner)) : value.map(inner);
}
