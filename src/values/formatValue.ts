import { unescapeKey } from "./escapeKey.ts";
import { numberText } from "./numbers.ts";
import { isNumber, isTyped, isUnknown, type Value } from "./Value.ts";

const MAX_LENGTH = 300;

/** A value on one line, much as a plan shows it. Long values are cut, so scrub secrets first. */
export function formatValue(value: Value | undefined): string {
  const text = format(value);
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}… (${text.length} characters)` : text;
}

function format(value: Value | undefined): string {
  if (value === undefined) return "(absent)";
  if (isUnknown(value)) return "(known after apply)";
  if (isTyped(value)) return format(value.$value);
  if (isNumber(value)) return numberText(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(format).join(", ")}]`;
  return formatObject(value, format);
}

/** An object on one line, with each of its values shown by `show`. */
export function formatObject<T>(object: Record<string, T>, show: (value: T) => string): string {
  const entries = Object.entries(object).map(([key, one]) => {
    const name = unescapeKey(key);
    return `${/^[a-z_][\w-]*$/i.test(name) ? name : JSON.stringify(name)} = ${show(one)}`;
  });
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}
