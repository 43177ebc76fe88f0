import { formatObject, formatValue } from "./formatValue.ts";
import { isInputObject, markerOf, type Input, type InputObject } from "./Input.ts";
import type { Value } from "./Value.ts";

/** A config on one line, for reading. */
export function formatInput(input: Input): string {
  const object = input as InputObject;
  const marker = markerOf(input);
  if (marker === "$unknown") return `(unknown, then ${formatInput(object.$unknown ?? null)})`;
  if (marker === "$variable") return `var.${String(object.$variable)}`;
  if (marker === "$concat") return `concat(${formatInput(object.$concat ?? null)})`;
  if (marker === "$ref") return String(object.$ref);
  if (marker === "$type") return formatInput(object.$value ?? null);
  if (Array.isArray(input)) return `[${input.map(formatInput).join(", ")}]`;
  if (!isInputObject(input)) return formatValue(input as Value);
  return formatObject(input, formatInput);
}
