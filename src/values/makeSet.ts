import { compareNumbers, numberText } from "./numbers.ts";
import { hasUnknown, isNumber, isTyped, isUnknown, type Value } from "./Value.ts";

/** Text that is the same for two values of one type exactly when they are identical. */
export function canonicalText(value: Value): string {
  if (value === null) return "~";
  if (typeof value === "boolean") return value ? "T" : "F";
  if (typeof value === "string") return JSON.stringify(value);
  if (isNumber(value)) return numberText(value);
  if (isUnknown(value)) return "?";
  if (isTyped(value)) return canonicalText(value.$value);
  if (Array.isArray(value)) return `[${value.map((element) => `${canonicalText(element)};`).join("")}]`;
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonicalText(value[key] as Value)};`).join("")}}`;
}

interface Keyed {
  value: Value;
  key: string;
}

function rank(value: Value): number {
  return value === null ? 2 : isUnknown(value) ? 1 : 0;
}

function order(a: Keyed, b: Keyed): number {
  if (isNumber(a.value) && isNumber(b.value)) return compareNumbers(a.value, b.value);
  return rank(a.value) - rank(b.value) || (a.key < b.key ? -1 : a.key > b.key ? 1 : 0);
}

/** Sorts elements as core does and merges equal ones. Elements that hold an unknown are never merged. */
export function makeSet(elements: Value[]): Value[] {
  if (elements.length < 2) return elements;
  const sorted = elements
    .map((value): Keyed => ({ value, key: typeof value === "string" ? value : canonicalText(value) }))
    .sort(order);
  return sorted
    .filter((entry, index) => index === 0 || order(sorted[index - 1] as Keyed, entry) !== 0 || hasUnknown(entry.value))
    .map((entry) => entry.value);
}
