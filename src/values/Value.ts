import type { Type } from "./Type.ts";

/**
 * A Terraform value as plain data, in a canonical form under which `copy` and `equal` are both exact:
 *
 * - Strings and keys are NFC, and keys are escaped (see `escapeKey`).
 * - A number is a JavaScript number if that loses nothing, and a `BigNumber` otherwise.
 * - Lists, tuples and sets are arrays. A set is sorted and has no duplicates (see `makeSet`).
 * - Maps and objects are plain objects. An object has every attribute of its type.
 */
export type Value = null | boolean | number | string | BigNumber | Unknown | Typed | Value[] | ValueObject;

export interface ValueObject {
  [key: string]: Value;
}

/** A number that a double cannot hold, as decimal text with no exponent. */
export interface BigNumber {
  $number: string;
}

/** A value that is not known until apply, with whatever is promised about it. */
export interface Unknown {
  $unknown: Refinements;
}

export type Refinements = {
  notNull?: true;
  prefix?: string;
  /** A bound, and whether it is inclusive. */
  min?: [number | BigNumber, boolean];
  max?: [number | BigNumber, boolean];
  minLength?: number;
  maxLength?: number;
};

/** A value in a `dynamic` position, with its concrete type. A null or unknown there may also stand bare. */
export interface Typed {
  $type: Type;
  $value: Value;
}

/** A plain unknown value. */
export function unknown(): Unknown {
  return { $unknown: {} };
}

function isComposite(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

export function isUnknown(value: unknown): value is Unknown {
  return isComposite(value) && "$unknown" in value;
}

export function isBigNumber(value: unknown): value is BigNumber {
  return isComposite(value) && "$number" in value;
}

export function isNumber(value: unknown): value is number | BigNumber {
  return typeof value === "number" || isBigNumber(value);
}

export function isTyped(value: unknown): value is Typed {
  return isComposite(value) && "$type" in value;
}

/** True for a known, non-null map or object. */
export function isObject(value: unknown): value is ValueObject {
  return isComposite(value) && !Array.isArray(value) && !isUnknown(value) && !isBigNumber(value) && !isTyped(value);
}

/** The value without the type that a `dynamic` position adds. */
export function unwrap(value: Value): Value {
  return isTyped(value) ? value.$value : value;
}

/** The attribute, key or element of a value, or null if it has none such. */
export function member(value: Value, key: string | number): Value {
  if (Array.isArray(value)) return typeof key === "number" ? (value[key] ?? null) : null;
  return isObject(value) ? (value[key] ?? null) : null;
}

/** The elements of a collection, or the attribute values of an object. */
export function members(value: Value): Value[] {
  if (isTyped(value)) return members(value.$value);
  if (Array.isArray(value)) return value;
  return isObject(value) ? Object.values(value) : [];
}

/** True if the value, or anything inside it, is unknown. */
export function hasUnknown(value: Value): boolean {
  return isComposite(value) && (isUnknown(unwrap(value)) || members(value).some(hasUnknown));
}
