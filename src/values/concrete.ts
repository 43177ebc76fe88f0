import { ValueError } from "./convert.ts";
import { equal } from "./equal.ts";
import { mapObject } from "./mapObject.ts";
import { formatType, hasDynamic, memberType, type Type } from "./Type.ts";
import { isObject, isTyped, isUnknown, type Typed, type Value, type ValueObject } from "./Value.ts";

/** Lifts the concrete types of all dynamic positions inside a value to its top, as the wire wants them. */
export function toConcrete(type: Type, value: Value): Typed {
  if (isTyped(value)) return value;
  if (typeof type === "string" || value === null || isUnknown(value) || !hasDynamic(type)) {
    return { $type: typeof type !== "string" && type[2] === "loose" ? "dynamic" : type, $value: value };
  }
  const inner = (one: Value, key: string | number): Typed => toConcrete(memberType(type, key) as Type, one);
  const parts = Array.isArray(value) ? value.map(inner) : mapObject(value as ValueObject, inner);
  const $value = Array.isArray(parts) ? parts.map((part) => part.$value) : mapObject(parts, (part) => part.$value);
  if (type[0] !== "tuple" && type[0] !== "object" && type[2] !== "loose") {
    return { $type: [type[0], Object.values(parts)[0]?.$type ?? type[1]], $value };
  }
  return Array.isArray(parts)
    ? { $type: ["tuple", parts.map((part) => part.$type)], $value }
    : { $type: ["object", mapObject(parts, (part) => part.$type)], $value };
}

/** The reverse of `toConcrete`: pushes a concrete type down to the dynamic positions of the declared type. */
export function fromConcrete(type: Type, { $type, $value }: Typed): Value {
  if (type === "dynamic") return $type === "dynamic" ? $value : { $type, $value };
  if ($value === null || isUnknown($value) || equal(type, $type)) return $value;
  const inner = (one: Value, key: string | number): Value => {
    const declared = memberType(type, key);
    if (declared === undefined) throw new ValueError(`expected ${formatType(type)}, found ${formatType($type)}`);
    return fromConcrete(declared, { $type: memberType($type, key) as Type, $value: one });
  };
  const keyed = type[0] === "map" || type[0] === "object";
  if (Array.isArray($value) && !keyed) return $value.map(inner);
  if (isObject($value) && keyed) return mapObject($value, inner);
  throw new ValueError(`expected ${formatType(type)}, found ${formatType($type)}`);
}
