import { commonType } from "../../values/concrete.ts";
import { convert } from "../../values/convert.ts";
import { equal } from "../../values/equal.ts";
import { makeSet } from "../../values/makeSet.ts";
import { mapObject } from "../../values/mapObject.ts";
import { formatType, hasDynamic, type Type } from "../../values/Type.ts";
import { hasUnknown, isUnknown, type Typed } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";
import { describe, entriesOf, isKeyed, isSequence, kindOf, typedObject, typedTuple, typedUnknown } from "./typed.ts";

function isConvertible(from: Typed, $type: Type): boolean {
  if (from.$type === "dynamic") return true;
  if (typeof $type === "string") return typeof from.$type === "string" && [$type, from.$type].includes("string");
  return isKeyed({ $type }) ? isKeyed(from) : isSequence(from);
}

/** Converts a value as HCL does. `dynamic` in the type stands for whatever type is there. Throws `ValueError`. */
export function cast(typed: Typed, $type: Type): Typed {
  if ($type === "dynamic" || equal(typed.$type, $type)) return typed;
  const mismatch = (): ValueError => new ValueError(`expected ${formatType($type)}, found ${describe(typed)}`);
  const { $value } = typed;
  if (!isConvertible(typed, $type)) throw mismatch();
  if ($value === null || isUnknown($value)) return { $type, $value };
  if ($type === "bool" && ($value === "0" || $value === "1")) return { $type, $value: $value === "1" };
  if (typeof $type === "string") return { $type, $value: convert($type, $value, "plan") };

  const entries = entriesOf(typed);
  if ($type[0] === "tuple") {
    if (entries.length !== $type[1].length) throw mismatch();
    return typedTuple(entries.map(([index, element]) => cast(element, $type[1][index as number] as Type)));
  }
  if ($type[0] === "object") {
    const given = Object.fromEntries(entries);
    if (Object.keys($type[1]).some((name) => !given[name]))
      throw new ValueError("an object lacks a required attribute");
    return typedObject(mapObject($type[1], (inner, name) => cast(given[name] as Typed, inner)));
  }

  const [kind, wanted] = $type;
  const converted = entries.map(([, element]) => cast(element, wanted));
  const own = ["tuple", "object"].includes(kindOf(typed)) || typed.$type === "dynamic" ? wanted : typed.$type[1];
  const types = converted.length > 0 ? converted.map((one) => one.$type) : [wanted === "dynamic" ? own : wanted];
  const element = hasDynamic(wanted) ? commonType(types as Type[]) : wanted;
  // Unknown elements of a set may turn out to be equal, so neither their number nor their order is known.
  if (kind === "list" && hasUnknownLength(typed)) return typedUnknown([kind, element]);
  const values = converted.map((one) => cast(one, element).$value);
  if (kind !== "map") return { $type: [kind, element], $value: kind === "set" ? makeSet(values) : values };
  return { $type: [kind, element], $value: Object.fromEntries(entries.map(([key], at) => [key, values[at] ?? null])) };
}

export function hasUnknownLength({ $type, $value }: Typed): boolean {
  return isUnknown($value) || ($type[0] === "set" && Array.isArray($value) && $value.length > 1 && hasUnknown($value));
}

/** Like `cast`, for a place where null is a mistake. */
export function castPresent(typed: Typed, type: Type, what: string): Typed {
  if (typed.$value === null) throw new ValueError(`${what} must not be null`);
  return cast(typed, type);
}
