import { commonType, fromConcrete, toConcrete } from "./concrete.ts";
import { inputKey } from "./escapeKey.ts";
import { makeSet } from "./makeSet.ts";
import { mapObject } from "./mapObject.ts";
import { numberText, parseNumber, toNumber } from "./numbers.ts";
import type { PathStep } from "./Path.ts";
import { formatType, hasDynamic, type Type } from "./Type.ts";
import { typeFromJson } from "./typeJson.ts";
import { isBigNumber, isObject, isTyped, isUnknown, unknown, type Refinements, type Value } from "./Value.ts";
import { ValueError } from "./ValueError.ts";

type Collection = readonly ["list" | "set" | "map", Type, "loose"?];

/** Runs `convert` for one member and puts the member's step in front of any error's path. */
export function within<T>(step: PathStep, convert: () => T): T {
  try {
    return convert();
  } catch (error) {
    throw error instanceof ValueError ? new ValueError(error.problem, [step, ...error.path]) : error;
  }
}

/** What `{ $unknown: x }` means: unknown (`plan`), `x` (`apply`), or unknown with the refinements `x` (`reply`). */
export type Phase = "plan" | "apply" | "reply";

export function mismatch(expected: string, data: unknown): ValueError {
  let found = isBigNumber(data) ? "a number" : `a ${typeof data === "boolean" ? "bool" : typeof data}`;
  if (Array.isArray(data)) found = "a list";
  else if (isObject(data)) found = "an object";
  return new ValueError(`expected ${expected}, found ${found}`);
}

export function unknownName(name: string, known: string[]): ValueError {
  return new ValueError(`no such attribute; the schema has ${known.join(", ") || "none"}`, [name]);
}

/** Converts JSON-like data to the canonical value of a type, as core converts an expression. Throws `ValueError`. */
export function convert(type: Type, data: unknown, phase: Phase): Value {
  if (data === null || data === undefined) return null;
  if (isUnknown(data)) {
    if (phase === "reply") return { $unknown: { ...(data.$unknown as Refinements) } };
    return phase === "plan" ? unknown() : convert(type, data.$unknown, phase);
  }
  if (type === "dynamic") {
    const $type = isTyped(data) ? data.$type : literalType(data, phase);
    if (isTyped(data)) typeFromJson($type);
    return { $type, $value: convert($type, isTyped(data) ? data.$value : data, phase) };
  }
  if (isTyped(data)) return convert(type, data.$value, phase);
  if (typeof type === "string") return primitive(type, data);

  if (type[0] === "map" || type[0] === "object") {
    if (!isObject(data)) throw mismatch(formatType(type), data);
    const given: Record<string, unknown> = {};
    for (const key of Object.keys(data)) given[inputKey(key)] = data[key];
    if (type[0] !== "object") {
      const map = mapObject(given, (v, key) => within({ key }, () => convert(type[1], v, phase)));
      const unify = unifier(type, Object.values(map));
      return unify ? mapObject(map, unify) : map;
    }
    for (const name in given) if (!(name in type[1])) throw unknownName(name, Object.keys(type[1]));
    return mapObject(type[1], (inner, name) => within(name, () => convert(inner, given[name], phase)));
  }

  if (!Array.isArray(data)) throw mismatch(formatType(type), data);
  if (type[0] === "tuple" && data.length !== type[1].length) {
    throw new ValueError(`expected ${type[1].length} elements, found ${data.length}`);
  }
  const elements = data.map((element: unknown, index) =>
    within(index, () => convert(type[0] === "tuple" ? (type[1][index] as Type) : type[1], element, phase)),
  );
  const unify = type[0] === "tuple" ? undefined : unifier(type, elements);
  const alike = unify ? elements.map(unify) : elements;
  return type[0] === "set" ? makeSet(alike) : alike;
}

/** Where a collection's type is dynamic, its elements must still agree. Gives what converts each to their common type. */
function unifier([, element, loose]: Collection, elements: Value[]): ((value: Value) => Value) | undefined {
  if (loose || elements.length < 2 || !hasDynamic(element)) return undefined;
  const $type = commonType(elements.map((one) => toConcrete(element, one).$type));
  return (value) =>
    fromConcrete(element, { $type, $value: convert($type, toConcrete(element, value).$value, "reply") });
}

function primitive(type: "string" | "number" | "bool", data: unknown): Value {
  if (type === "string" && typeof data === "string") return data.normalize();
  if (type === "bool") {
    if (typeof data === "boolean") return data;
    if (data === "true" || data === "false") return data === "true";
    throw mismatch("true or false", data);
  }
  if (type === "string" && typeof data === "boolean") return String(data);
  let number;
  if (typeof data === "bigint" || (typeof data === "number" && !Number.isNaN(data))) number = toNumber(data);
  else if (typeof data === "string" || isBigNumber(data)) {
    number = parseNumber(typeof data === "string" ? data : data.$number);
  }
  if (number === undefined) throw mismatch(`a ${type}`, data);
  return type === "string" ? numberText(number) : number;
}

/** The type that HCL gives a literal: brackets make a tuple, braces an object. */
function literalType(data: unknown, phase: Phase): Type {
  if (isUnknown(data)) return phase === "apply" ? literalType(data.$unknown, phase) : "dynamic";
  if (isTyped(data)) return data.$type;
  if (Array.isArray(data)) return ["tuple", data.map((element) => literalType(element, phase))];
  if (isObject(data)) {
    return ["object", Object.fromEntries(Object.entries(data).map(([k, v]) => [inputKey(k), literalType(v, phase)]))];
  }
  if (data === null || data === undefined) return "dynamic";
  return typeof data === "string" ? "string" : typeof data === "boolean" ? "bool" : "number";
}
