import { equal } from "./equal.ts";
import { mapObject } from "./mapObject.ts";
import { formatType, hasDynamic, memberType, type ObjectType, type Type } from "./Type.ts";
import { isObject, isTyped, isUnknown, type Typed, type Value, type ValueObject } from "./Value.ts";
import { ValueError } from "./ValueError.ts";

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
    // A null or unknown element may not know its type.
    const types = Object.values(parts).map((part) => part.$type);
    return { $type: [type[0], types.find((one) => !hasDynamic(one)) ?? types[0] ?? type[1]], $value };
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

/** The one type that values of all these types convert to. Throws `ValueError` if there is none. */
export function commonType(all: Type[]): Type {
  const types = all.filter((type) => type !== "dynamic");
  const [first = "dynamic"] = types;
  if (types.every((type) => equal(type, first))) return first;
  if (types.includes("string") && types.every((type) => typeof type === "string")) return "string";
  const keyed = (type: Type): boolean => type[0] === "object" || type[0] === "map";
  if (types.some((type) => typeof type === "string" || keyed(type) !== keyed(first))) {
    throw new ValueError("the elements must all have the same type");
  }
  const fixed = (type: Type): boolean => type[0] === "object" || type[0] === "tuple";
  const shape = (type: Type): string[] => Object.keys(type[1] as object).sort();
  if (types.every((type) => fixed(type) && equal(shape(type), shape(first)))) {
    const at = (_: Type, key: string | number): Type => commonType(types.map((type) => memberType(type, key) as Type));
    return first[0] === "tuple"
      ? ["tuple", (first[1] as Type[]).map(at)]
      : ["object", mapObject((first as ObjectType)[1], at)];
  }
  const members = types.flatMap((type) => (fixed(type) ? Object.values(type[1] as object) : [type[1]]) as Type[]);
  const sets = types.some((type) => type[0] === "set") && types.every((type) => type[0] !== "list");
  return [keyed(first) ? "map" : sets ? "set" : "list", commonType(members)];
}
