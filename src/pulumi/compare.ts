import { differences, type Difference } from "../values/differences.ts";
import { isObject, type Value, type ValueObject } from "../values/Value.ts";

/** The places where two sets of inputs differ for the engine, to which null is the same as absent. */
export function changedInputs(before: ValueObject, after: ValueObject): Difference[] {
  return differences(before, after).filter(({ expected, actual }) => (expected ?? actual ?? null) !== null);
}

/** A value without the distinctions that backends commonly ignore. Empty text stands for anything empty. */
function essence(value: Value | undefined): string {
  if (value === undefined || value === null || value === false) return "";
  if (typeof value === "string") return value.trim() && JSON.stringify(value.trim().toLowerCase());
  if (!Array.isArray(value) && !isObject(value)) return JSON.stringify(value);
  const parts = Array.isArray(value)
    ? value.map(essence)
    : Object.entries(value).flatMap(([key, one]) => (essence(one) ? [`${JSON.stringify(key)}:${essence(one)}`] : []));
  return parts.length > 0 ? `[${[...new Set(parts)].sort().join()}]` : "";
}

/** True if values differ at most in order, repeats, letter case, surrounding space, or empty against absent. */
export function alike(a: Value | undefined, b: Value | undefined): boolean {
  return essence(a) === essence(b);
}

/** True if a difference is that something of substance has gone. */
export function isLoss({ expected, actual }: Difference): boolean {
  return (actual ?? null) === null && !alike(expected, null);
}
