import { UNIQUE } from "../config/unique.ts";
import { equal } from "../values/equal.ts";
import type { Input, InputObject } from "../values/Input.ts";
import { isWithin, type Bounds } from "./Bounds.ts";
import { distinct } from "./Facts.ts";
import { explaining } from "./learnValue.ts";
import { quotes, type LocatedDiagnostic } from "./locateDiagnostic.ts";
import { abandon, collect, ordinaryValue, put, sizeRange } from "./ordinaryValue.ts";
import { entriesOf, getAt, placesOf, startsWith, type ConfigPlace } from "./places.ts";
import { readDiagnostic } from "./reading/readDiagnostic.ts";
import { isSafe } from "./safety.ts";
import type { SchemaPart } from "./SchemaPart.ts";

const NOT_EMPTY = /^Required value|at least one|(not|n't) be empty|non-?empty/i;

function resize(config: InputObject, part: SchemaPart, place: ConfigPlace, given: Input[]): InputObject {
  const [least, most] = sizeRange(part);
  const elements: (Input | undefined)[] = [...given];
  for (let variant = 0; elements.length < least; variant++) {
    const element = ordinaryValue(part.element, variant);
    if (variant > 2 * least || !elements.some((one) => equal(one, element))) elements.push(element);
  }
  const resized = collect(part, elements.slice(0, most));
  return resized === undefined ? abandon(config, part, place) : put(config, part, place, resized);
}

function sizeOf({ kind }: SchemaPart, value: Input): number {
  const elements = entriesOf(value).map(([, one]) => one);
  return (kind === "set" ? distinct(elements) : elements).length;
}

/** A guess at a size, unless it is withdrawn: collections of that size have got the same answer. */
function weighSize(part: SchemaPart, size: Bounds, refused: InputObject): Bounds | undefined {
  const [{ facts }, key] = [part, JSON.stringify(size)];
  const sizes = placesOf(refused, part).map((place) => sizeOf(part, getAt(refused, place) as Input));
  const earlier = facts.guesses.get(key);
  if (!earlier) facts.guesses.set(key, { before: { min: facts.min, max: facts.max }, chances: 1 });
  else if (earlier.chances > 0 && sizes.length > 0 && sizes.every((one) => isWithin(one, size))) {
    earlier.chances = 0;
    Object.assign(facts, earlier.before);
  }
  return earlier?.chances === 0 ? undefined : size;
}

/** Meets a diagnostic about a collection itself: its size, its keys, its nulls or its repeats. */
export function amendCollection(config: InputObject, diagnostic: LocatedDiagnostic, validator: boolean): InputObject {
  const { text, near, subject: part } = diagnostic;
  if (!part?.isCollection) return config;
  const reading = readDiagnostic(text, { name: part.name });
  const stated = reading.size && !reading.exact ? weighSize(part, reading.size, diagnostic.refused) : reading.size;
  const limits = stated ?? (NOT_EMPTY.test(text) ? { min: 1 } : undefined);
  return placesOf(config, part).reduce((result, place) => {
    const value = getAt(config, place) as Input;
    const elements = entriesOf(value).map(([, one]) => one);
    const bounds = explaining(sizeOf(part, value), limits, part.facts);
    if (bounds) Object.assign(part.facts, bounds);
    if (bounds) return resize(result, part, place, elements);
    // Where keys and values are alike, the text may be about either.
    const isKey = part.kind === "map" && entriesOf(value).some(([key]) => quotes(text, String(key)));
    const keys = isKey && reading.options;
    if (keys) part.facts.options = keys.filter((key) => isSafe(part.element, key) || validator);
    if (keys) return put(result, part, place, collect(part, elements));
    const isOdd = isKey || /duplicate|unique/i.test(text.replaceAll(UNIQUE, "")) || elements.includes(null);
    if (!isOdd || !startsWith(near, place)) return result;
    const ordinary = ordinaryValue(part);
    if (equal(ordinary, value)) return result;
    if (validator) part.facts.refused.add(value);
    return put(result, part, place, ordinary);
  }, config);
}
