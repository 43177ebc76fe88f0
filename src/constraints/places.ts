import { isInputObject, leavesOf, markerOf, type Input, type InputObject } from "../values/Input.ts";
import type { SchemaPart } from "./SchemaPart.ts";

/** Where a value stands in one config: names, indexes and map keys. `$unknown` markers are looked through. */
export type ConfigPlace = readonly (string | number)[];

export interface Filled {
  part: SchemaPart;
  place: ConfigPlace;
  /** As the config has it, with any `$unknown` marker. */
  value: Input;
}

export function isUnknownInput(input: Input | undefined): input is { $unknown: Input } {
  return markerOf(input) === "$unknown";
}

/** The value without a `$unknown` marker at its top. */
export function known(input: Input): Input {
  return isUnknownInput(input) ? known(input.$unknown) : input;
}

export function isReference(input: Input): boolean {
  return ["$ref", "$variable", "$concat"].includes(markerOf(input) ?? "");
}

export function holdsReference(input: Input | undefined): boolean {
  return typeof input === "object" && input !== null && leavesOf(input).some(isReference);
}

/** True if a value holds a reference that the user wrote, which is never changed. Those to generated parents may be. */
export function isLocked({ context }: SchemaPart, input: Input | undefined): boolean {
  const isUsers = (leaf: Input): boolean => isReference(leaf) && !context.references?.has(JSON.stringify(leaf));
  return holdsReference(input) && leavesOf(input as Input).some(isUsers);
}

/** The members of a list or object, each with its key. */
export function entriesOf(input: Input = null): [string | number, Input][] {
  const value = known(input);
  return Array.isArray(value) ? [...value.entries()] : isInputObject(value) ? Object.entries(value) : [];
}

/** The value at a place, or undefined if there is none. */
export function getAt(input: Input, place: ConfigPlace): Input | undefined {
  let value: Input | undefined = input;
  for (const key of place) {
    const parent: Input = known(value);
    value = Array.isArray(parent) || isInputObject(parent) ? (parent as InputObject)[key] : undefined;
    if (value === undefined) return undefined;
  }
  return value;
}

/** A copy with the value at a place replaced, or removed if it is undefined. A place with no parent changes nothing. */
export function setAt<T extends Input>(input: T, place: ConfigPlace, value: Input | undefined): T {
  const [key, ...rest] = place;
  if (key === undefined) return value as T;
  if (isUnknownInput(input)) return { $unknown: setAt(input.$unknown, place, value) } as Input as T;
  const old = getAt(input, [key]);
  if (rest.length > 0 && old === undefined) return input;
  const member = setAt(old as Input, rest, value) as Input | undefined;
  if (Array.isArray(input)) return input.toSpliced(key as number, 1, ...(member === undefined ? [] : [member])) as T;
  if (!isInputObject(input)) return input;
  const { [key]: _, ...others } = input as InputObject;
  return (member === undefined ? others : { ...(input as InputObject), [key]: member }) as T;
}

/** Everything that a value fills below `part`, outer values first. */
export function filledIn(part: SchemaPart, input: Input, place: ConfigPlace = [], found: Filled[] = []): Filled[] {
  if (part.isLeaf) return found;
  for (const [key, value] of entriesOf(input)) {
    const [member, at] = [part.member(key), [...place, key]];
    if (!member) continue;
    found.push({ part: member, place: at, value });
    filledIn(member, value, at, found);
  }
  return found;
}

/** The places where a config fills a part with something other than null. */
export function placesOf(config: InputObject, part: SchemaPart): ConfigPlace[] {
  if (!part.parent) return [[]];
  const inside = (place: ConfigPlace): ConfigPlace[] =>
    part.parent?.isCollection
      ? entriesOf(getAt(config, place)).map(([key]) => [...place, key])
      : [[...place, part.key]];
  return placesOf(config, part.parent)
    .flatMap(inside)
    .filter((place) => (getAt(config, place) ?? null) !== null);
}

export function startsWith(place: ConfigPlace, prefix: ConfigPlace): boolean {
  return prefix.length <= place.length && prefix.every((key, index) => key === place[index]);
}
