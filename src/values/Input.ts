import { inputKey } from "./escapeKey.ts";
import { toNumber } from "./numbers.ts";
import type { Path } from "./Path.ts";
import { UsageError } from "./UsageError.ts";
import type { BigNumber } from "./Value.ts";

/**
 * A value as users write it: JSON, converted to the schema's types before use. Besides the markers of `Value` it may
 * hold `{ $unknown: value }`, which is unknown at plan and `value` at apply, and references that are resolved first:
 * `{ $variable: name }`, `{ $ref: address }`, and `{ $concat: parts }` of those and strings.
 */
export type Input = null | boolean | number | string | BigNumber | Input[] | InputObject;

export interface InputObject {
  [key: string]: Input;
}

/** How deep anything that users write may nest. */
export const MAX_DEPTH = 100;

const MARKERS = ["$unknown", "$number", "$type", "$variable", "$ref"] as const;

/** `$concat` may also be the key of a map, but not with this value. */
function isComposedText(parts: unknown): boolean {
  const others = Array.isArray(parts) ? parts.filter((part) => typeof part !== "string") : [];
  return others.length > 0 && others.every((part) => markerOf(part) === "$variable" || markerOf(part) === "$ref");
}

/** The marker that an object stands for, if any. */
export function markerOf(input: unknown): (typeof MARKERS)[number] | "$concat" | undefined {
  if (typeof input !== "object" || input === null) return undefined;
  if ("$concat" in input && isComposedText(input.$concat)) return "$concat";
  return MARKERS.find((marker) => marker in input);
}

/** True for a map, object or block, as opposed to a marker or anything else. */
export function isInputObject(input: unknown): input is InputObject {
  return typeof input === "object" && input !== null && !Array.isArray(input) && markerOf(input) === undefined;
}

/** Makes any JSON-like data safe to copy and compare: plain prototypes, escaped keys, no bigint, no undefined. */
export function toInput(data: unknown, depth = 0): Input {
  if (depth > MAX_DEPTH) throw new UsageError(`a value nests more than ${MAX_DEPTH} levels deep, which is the limit`);
  if (typeof data === "bigint") return toNumber(data);
  if (typeof data !== "object" || data === null) return (data ?? null) as Input;
  if (Array.isArray(data)) return data.map((element) => toInput(element, depth + 1));
  const object: InputObject = {};
  for (const [key, value] of data instanceof Map ? data : Object.entries(data)) {
    if (value !== undefined) object[inputKey(String(key))] = toInput(value, depth + 1);
  }
  return object;
}

/**
 * Rebuilds an input with each leaf replaced. Leaves are primitives, big numbers and references; the inside of
 * `$unknown` and of a typed value is visited. Map keys appear in the path as attribute names do.
 */
export function mapLeaves(input: Input, replace: (leaf: Input, path: Path) => Input, path: Path = []): Input {
  if (Array.isArray(input)) return input.map((element, index) => mapLeaves(element, replace, [...path, index]));
  const marker = markerOf(input);
  const object = input as InputObject;
  if (marker === "$unknown") return { $unknown: mapLeaves(object.$unknown ?? null, replace, path) };
  if (marker === "$type") return { ...object, $value: mapLeaves(object.$value ?? null, replace, path) };
  if (!isInputObject(input)) return replace(input, path);
  const mapped: InputObject = {};
  for (const key in input) mapped[key] = mapLeaves(input[key] as Input, replace, [...path, key]);
  return mapped;
}

/** Every leaf of an input, as `mapLeaves` defines them. */
export function leavesOf(input: Input): Input[] {
  const leaves: Input[] = [];
  mapLeaves(input, (leaf) => leaves.push(leaf));
  return leaves;
}
