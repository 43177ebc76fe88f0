import { UNIQUE } from "../config/unique.ts";
import { equal } from "../values/equal.ts";
import type { Input, InputObject } from "../values/Input.ts";
import { numbered, tameLeaves } from "./leafValues.ts";
import { entriesOf, getAt, holdsReference, setAt, type Place } from "./places.ts";
import { roleOf } from "./roleOf.ts";
import { isRequired, needsUnique } from "./safety.ts";
import type { Slot } from "./Slot.ts";

const MAX_SIZE = 50;

/** True if the generator may choose whether and how an optional slot is set. */
export function isOpen(slot: Slot): boolean {
  return slot.fixed === undefined && !slot.facts.hopeless && (!roleOf(slot).reserved || slot.facts.examples.length > 0);
}

/** The least and the most elements that a collection may have, as far as is known. */
export function sizeRange({ facts, traits, required }: Slot): [number, number] {
  const least = Math.max(Number(facts.min ?? 0), traits.minItems ?? 0, required && traits.block ? 1 : 0);
  return [Math.min(least, MAX_SIZE), Math.min(Number(facts.max ?? MAX_SIZE), traits.maxItems || MAX_SIZE, MAX_SIZE)];
}

/** The key of a map's nth entry. */
export function mapKey(slot: Slot, index: number): string {
  const word = String.fromCharCode(107 + (index % 16)).repeat(1 + index / 16);
  const keys = slot.facts.options ?? [];
  return String(keys[index] ?? (slot.setting.backend && needsUnique(slot) ? UNIQUE + word : word));
}

/** A collection of the slot's kind with these elements. */
export function collect(slot: Slot, elements: Input[]): Input {
  return slot.kind === "map" ? Object.fromEntries(elements.map((one, index) => [mapKey(slot, index), one])) : elements;
}

/** A collection of ordinary elements, starting at the given variant. */
export function tameCollection(slot: Slot, size: number, variant = 0): Input | undefined {
  const elements = Array.from({ length: size }, (_, index) => tameValue(slot.element, variant + index));
  return elements.includes(undefined) ? undefined : collect(slot, elements as Input[]);
}

/**
 * The least remarkable value of a slot, or undefined if none is left to try. Variants differ from each other where
 * they can.
 */
export function tameValue(slot: Slot, variant = 0): Input | undefined {
  if (slot.fixed !== undefined) return slot.fixed;
  if (slot.arbitrary) return slot.arbitrary.draw(slot.setting.dice);
  if (slot.isLeaf) {
    const values = tameLeaves(slot);
    return values[variant] ?? numbered(slot, variant) ?? values[variant % values.length];
  }
  if (slot.isCollection) return tameCollection(slot, Math.max(1, sizeRange(slot)[0]), variant);
  let members = slot.members.filter(isRequired);
  // Variants of an object with nothing required would all be empty.
  if (members.length === 0 && variant > 0)
    members = slot.members.filter((one) => one.isLeaf && isOpen(one)).slice(0, 1);
  const entries = members.map((member) => [member.key, tameValue(member, variant)] as const);
  if (entries.some(([, value]) => value === undefined)) return undefined;
  return slot.kind === "tuple"
    ? entries.map(([, value]) => value as Input)
    : (Object.fromEntries(entries) as InputObject);
}

/** An ordinary value other than the current one, if there is one that has not failed. */
export function otherValue(slot: Slot, current: Input | undefined): Input | undefined {
  for (let variant = 0; variant < 3; variant++) {
    const value = tameValue(slot, variant);
    if (value !== undefined && !equal(value, current) && !slot.facts.failed.has(value)) return value;
  }
  return undefined;
}

/** Where a slot is or would be in a config. Within collections it follows `near`, or else takes the first element. */
export function placeFor(config: InputObject, slot: Slot, near: Place = []): Place {
  const place: (string | number)[] = [];
  for (const step of slot.chain) {
    const parent = step.parent as Slot;
    const follows = place.length < near.length && place.every((key, index) => key === near[index]);
    const first = (): string | number =>
      entriesOf(getAt(config, place) ?? null)[0]?.[0] ?? (parent.kind === "map" ? mapKey(parent, 0) : 0);
    place.push(parent.isCollection ? (follows ? (near[place.length] as string | number) : first()) : step.key);
  }
  return place;
}

/**
 * The config with a value put at a place, or removed from it, and with whatever has to surround it. The config itself
 * is returned if the user's values or references are in the way.
 */
export function put(config: InputObject, slot: Slot, place: Place, value: Input | undefined): InputObject {
  const { chain } = slot;
  if (slot.fixed !== undefined && !equal(slot.fixed, value)) return config;
  if (slot.parent?.isPinned || holdsReference(getAt(config, place))) return config;
  let result = config;
  for (let depth = 1; depth < place.length && value !== undefined; depth++) {
    if ((getAt(result, place.slice(0, depth)) ?? null) !== null) continue;
    const outer = tameValue(chain[depth - 1] as Slot);
    if (outer === undefined) return config;
    result = setAt(result, place.slice(0, depth), outer);
  }
  return setAt(result, place, value === null && slot.isField ? undefined : value);
}
