import { numberText } from "./numbers.ts";
import { isNumber, unwrap, type Value } from "./Value.ts";

/** A string, number or bool as text. Undefined for anything else. */
export function primitiveText(wrapped: Value): string | undefined {
  const value = unwrap(wrapped);
  if (isNumber(value)) return numberText(value);
  return typeof value === "string" || typeof value === "boolean" ? String(value) : undefined;
}
