import { mapObject } from "./mapObject.ts";
import { isObject, unwrap, type Value } from "./Value.ts";

/** The value with no type beside any part of it. */
export function withoutTypes(wrapped: Value): Value {
  const value = unwrap(wrapped);
  return Array.isArray(value) ? value.map(withoutTypes) : isObject(value) ? mapObject(value, withoutTypes) : value;
}
