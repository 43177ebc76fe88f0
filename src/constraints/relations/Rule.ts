import type { InputObject } from "../../values/Input.ts";
import { isOpen, ordinaryValue, placeFor, valueFor } from "../ordinaryValue.ts";
import { entriesOf, startsWith, type ConfigPlace } from "../places.ts";
import type { SchemaPart } from "../SchemaPart.ts";

/** Something that ties attributes of one type to each other. */
export interface Rule {
  /** Equal for rules that say the same. */
  key: string;
  /** The config changed so that it keeps the rule, or the very same one. What is at the places in `keep` wins. */
  settle(config: InputObject, keep: ConfigPlace[]): InputObject;
}

/** An empty list of blocks is no more set than a null is. */
export function isSet(config: InputObject, part: SchemaPart, near: ConfigPlace): boolean {
  const value = valueFor(config, part, near);
  return value !== null && !(part.traits.block && entriesOf(value).length === 0);
}

export function isKept(config: InputObject, part: SchemaPart, near: ConfigPlace, keep: ConfigPlace[]): boolean {
  const place = placeFor(config, part, near);
  return keep.some((kept) => startsWith(kept, place));
}

export function canAdd(part: SchemaPart): boolean {
  return isOpen(part) && ordinaryValue(part) !== undefined;
}

/** The innermost object that holds all of the parts. */
export function scopeOf(parts: SchemaPart[]): SchemaPart {
  let scope = parts[0]?.parent as SchemaPart;
  while (scope.kind !== "object" || !parts.every((part) => scope.holds(part))) scope = scope.parent as SchemaPart;
  return scope;
}
