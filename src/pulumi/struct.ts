import type { Violation } from "../rules/Fault.ts";
import { escapeKey, unescapeKey } from "../values/escapeKey.ts";
import { MAX_DEPTH } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";
import { isBigNumber, isUnknown, type Value, type ValueObject } from "../values/Value.ts";

/** The key under which Pulumi keeps the serialized provider among inputs and outputs. */
export const PROVIDER_KEY = "__provider";
/** What a preview passes for a value that another resource has yet to produce. */
const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

function problemWith(data: unknown): string | undefined {
  if (["undefined", "function", "symbol", "bigint"].includes(typeof data) || ArrayBuffer.isView(data)) {
    const what = data === undefined ? "undefined" : typeof data === "object" ? "binary data" : `a ${typeof data}`;
    return `is ${what}, on which Pulumi fails with "Unexpected struct type"`;
  }
  const emptied = [Date, Map, Set, Promise].find((kind) => data instanceof kind);
  return emptied && `is a ${emptied.name}, which Pulumi stores as {}`;
}

/** JavaScript data as it comes out of a protobuf Struct, in our canonical form. What cannot go in is added to `invalid`. */
export function fromStruct(data: unknown, invalid: Violation[] = [], path: Path = [], parents: unknown[] = []): Value {
  const endless = parents.length > MAX_DEPTH || parents.includes(data);
  const message = endless ? `is circular, or nests more than ${MAX_DEPTH} levels deep` : problemWith(data);
  if (message) return (invalid.push({ path, message }), null);
  if (typeof data !== "object" || data === null) return data as Value;
  const inner = [...parents, data];
  if (Array.isArray(data)) return Array.from(data, (one, index) => fromStruct(one, invalid, [...path, index], inner));
  const object: ValueObject = {};
  for (const [name, one] of Object.entries(data)) {
    // Pulumi copies objects by assignment, which loses this key.
    if (name === "__proto__" || (name === PROVIDER_KEY && path.length === 0)) continue;
    // Unlike Terraform, Pulumi does not normalise text.
    const key = name === name.normalize() ? escapeKey(name) : name;
    const value = fromStruct(one, invalid, [...path, key], inner);
    if (one !== undefined) object[key] = value;
  }
  return object;
}

/** A value as a provider receives it: new objects, with the keys as they were written. */
export function toStruct(value: Value): unknown {
  if (isUnknown(value)) return UNKNOWN;
  if (isBigNumber(value)) return Number(value.$number);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(toStruct);
  return Object.fromEntries(Object.entries(value).map(([key, one]) => [unescapeKey(key), toStruct(one)]));
}
