import { UNIQUE } from "../config/unique.ts";
import { equal } from "../values/equal.ts";
import type { Input, InputObject } from "../values/Input.ts";
import { numbered, ordinaryLeaves, ordinaryVersions } from "./leafValues.ts";
import { narrow } from "./locateDiagnostic.ts";
import { entriesOf, filledIn, getAt, isLocked, setAt, type ConfigPlace } from "./places.ts";
import { roleOf } from "./roleOf.ts";
import { isRequired, needsUnique } from "./safety.ts";
import type { SchemaPart } from "./SchemaPart.ts";
import { awaitsReadiness } from "./timing.ts";

const MAX_SIZE = 50;

/** True if the generator may choose whether and how an optional part is set. */
export function isOpen(part: SchemaPart): boolean {
  if (part.fixed !== undefined || part.facts.hopeless) return false;
  const isTiming = part.chain.some((one) => awaitsReadiness(one) || (one.isOutermost && one.name === "timeouts"));
  if (isTiming && !part.context.validateOnly) return part.arbitrary !== undefined;
  return !roleOf(part).reserved || part.facts.examples.length > 0;
}

/** The least and the most elements that a collection may have, as far as is known. */
export function sizeRange({ facts, traits, required }: SchemaPart): [number, number] {
  const least = Math.max(Number(facts.min ?? 0), traits.minItems ?? 0, required && traits.block ? 1 : 0);
  return [Math.min(least, MAX_SIZE), Math.min(Number(facts.max ?? MAX_SIZE), traits.maxItems || MAX_SIZE, MAX_SIZE)];
}

/** The key of a map's nth entry. */
export function mapKey(part: SchemaPart, index: number): string {
  const word = String.fromCharCode(107 + (index % 16)).repeat(1 + index / 16);
  const keys = part.facts.options ?? [];
  return String(keys[index] ?? (part.context.backend && needsUnique(part) ? UNIQUE + word : word));
}

/** A collection of the part's kind with these elements, or undefined if one of them is. */
export function collect(part: SchemaPart, elements: (Input | undefined)[]): Input | undefined {
  if (!elements.every((one) => one !== undefined)) return undefined;
  return part.kind === "map" ? Object.fromEntries(elements.map((one, index) => [mapKey(part, index), one])) : elements;
}

/** An object or tuple with these values for these members, or undefined if a required one has none. */
export function compose(part: SchemaPart, members: SchemaPart[], values: (Input | undefined)[]): Input | undefined {
  if (members.some((one, index) => isRequired(one) && values[index] === undefined)) return undefined;
  if (part.kind === "tuple") return values as Input[];
  return Object.fromEntries(members.map(({ key }, at) => [key, values[at] ?? null]).filter(([, one]) => one !== null));
}

/** A collection of ordinary elements, starting at the given variant. They differ, and a list's are in no order. */
export function ordinaryCollection(part: SchemaPart, size: number, variant = 0): Input | undefined {
  const elements = Array.from({ length: size }, (_, index) => ordinaryValue(part.element, variant + index));
  if (part.kind !== "map" && part.element.isLeaf && size > 1) elements.unshift(...elements.splice(1, 1));
  const isSpare = (one: Input | undefined, index: number): boolean =>
    index >= sizeRange(part)[0] && part.kind !== "map" && elements.slice(0, index).some((other) => equal(other, one));
  return collect(
    part,
    elements.filter((one, index) => !part.element.isLeaf || !isSpare(one, index)),
  );
}

/**
 * The least remarkable value of a part, or undefined if none is left to try. Variants differ from each other where
 * they can.
 */
export function ordinaryValue(part: SchemaPart, variant = 0): Input | undefined {
  if (part.fixed !== undefined) return part.fixed;
  if (part.arbitrary) return part.arbitrary.draw();
  if (part.isLeaf) {
    const values = ordinaryLeaves(part);
    return values[variant] ?? numbered(part, variant) ?? values[variant % values.length];
  }
  if (part.isCollection) return ordinaryCollection(part, Math.max(1, sizeRange(part)[0]), variant);
  let members = part.members.filter(isRequired);
  // Variants of an object with nothing required would all be empty.
  if (members.length === 0 && variant > 0)
    members = part.members.filter((one) => one.isLeaf && isOpen(one)).slice(0, 1);
  const values = members.map((member) => ordinaryValue(member, variant));
  return compose(part, members, values);
}

/** The value with one primitive in it changed, where the rest comes from an example and is worth keeping. */
function changedWithin(part: SchemaPart, current: Input): Input | undefined {
  if (part.isLeaf) return ordinaryVersions(part, current).find((one) => !part.facts.failed.has(one));
  const leaves = filledIn(part, current).filter((one) => one.part.isLeaf);
  const isGiven = leaves.some((one) => one.part.facts.examples.length > 0);
  if (!isGiven || (part.isCollection && part.kind !== "map" && part.element.isLeaf)) return undefined;
  const free = leaves.filter((one) => isOpen(one.part) && !one.part.isPinned && !isLocked(one.part, one.value));
  for (const { part: leaf, place, value } of narrow(free, (one) => !roleOf(one.part).naming)) {
    const other = otherValue(leaf, value);
    if (other !== undefined) return setAt(current, place, other);
  }
  return undefined;
}

/** An ordinary value other than the current one, if there is one that has not failed. */
export function otherValue(part: SchemaPart, current: Input | undefined): Input | undefined {
  const changed = current === undefined || part.isPinned ? undefined : changedWithin(part, current);
  if (changed !== undefined) return changed;
  for (let variant = 0; variant < 3; variant++) {
    const value = ordinaryValue(part, variant);
    if (value !== undefined && !equal(value, current) && !part.facts.failed.has(value)) return value;
  }
  return undefined;
}

/** Where a part is or would be in a config. Within collections it follows `near`, or else takes the first element. */
export function placeFor(config: InputObject, part: SchemaPart, near: ConfigPlace = []): ConfigPlace {
  const place: (string | number)[] = [];
  for (const step of part.chain) {
    const parent = step.parent as SchemaPart;
    const follows = place.length < near.length && place.every((key, index) => key === near[index]);
    const first = (): string | number =>
      entriesOf(getAt(config, place))[0]?.[0] ?? (parent.kind === "map" ? mapKey(parent, 0) : 0);
    place.push(parent.isCollection ? (follows ? (near[place.length] as string | number) : first()) : step.key);
  }
  return place;
}

/** What a config has for a part, at the place that `near` leads to. Null if nothing. */
export function valueFor(config: InputObject, part: SchemaPart, near: ConfigPlace): Input {
  return getAt(config, placeFor(config, part, near)) ?? null;
}

/**
 * The config with a value put where `near` leads, or removed from there, and with whatever has to surround it. The
 * config itself is returned if the user's values or references are in the way.
 */
export function put(config: InputObject, part: SchemaPart, near: ConfigPlace, value: Input | undefined): InputObject {
  const [{ chain }, place] = [part, placeFor(config, part, near)];
  if (part.fixed !== undefined && !equal(part.fixed, value)) return config;
  if (part.parent?.isPinned || isLocked(part, getAt(config, place))) return config;
  let result = config;
  for (let depth = 1; depth < place.length && value !== undefined; depth++) {
    if ((getAt(result, place.slice(0, depth)) ?? null) !== null) continue;
    const outer = ordinaryValue(chain[depth - 1] as SchemaPart);
    if (outer === undefined) return config;
    result = setAt(result, place.slice(0, depth), outer);
  }
  return setAt(result, place, value === null && part.isField ? undefined : value);
}

/** Gives up on a part, by taking out the nearest thing around it that may be left out. */
export function abandon(config: InputObject, part: SchemaPart, place: ConfigPlace): InputObject {
  const optional = part.chain.findLast((outer) => outer.isField && !isRequired(outer));
  if (!optional) return config;
  optional.facts.hopeless = ordinaryValue(optional) === undefined;
  return put(config, optional, place, undefined);
}
