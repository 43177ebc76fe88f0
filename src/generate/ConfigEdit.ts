import { ordinaryValue, otherValue, sizeRange } from "../constraints/ordinaryValue.ts";
import { entriesOf, setAt } from "../constraints/places.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import type { Input } from "../values/Input.ts";

/** One edit of a config. */
export interface ConfigEdit {
  part: SchemaPart;
  /** The new value, given the old. Null removes it, and undefined leaves it as it is. */
  to(current: Input | undefined): Input | undefined;
  /** What is unknown until apply: the value, or its last element. */
  unknown?: "whole" | "element";
  /** The sequence is pointless unless validation takes this very value. */
  exact?: boolean;
}

/** For each config of a sequence, how it differs from the one before, or at first from the base. */
export type EditScript = ConfigEdit[][];

export const set = (part: SchemaPart): ConfigEdit => ({ part, to: (current) => current ?? ordinaryValue(part) });
export const change = (part: SchemaPart): ConfigEdit => ({ part, to: (current) => otherValue(part, current) });
export const unset = (part: SchemaPart): ConfigEdit => ({ part, to: () => (isRequired(part) ? undefined : null) });
export const assign = (part: SchemaPart, value: Input | undefined): ConfigEdit => ({ part, to: () => value });

/** Removes one element of a collection, counted from its start, or from its end if negative. */
export function removeElement(part: SchemaPart, position: number): ConfigEdit {
  const to = (current: Input = null): Input | undefined => {
    const keys = entriesOf(current).map(([key]) => key);
    if (keys.length <= sizeRange(part)[0]) return undefined;
    const key = keys.at(position % keys.length) as string | number;
    return keys.length === 1 && part.traits.block ? null : setAt(current, [key], undefined);
  };
  return { part, to };
}
