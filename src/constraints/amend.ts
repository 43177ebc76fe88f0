import { UNIQUE } from "../config/unique.ts";
import { equal } from "../values/equal.ts";
import type { Input, InputObject } from "../values/Input.ts";
import { numberText } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";
import { distinct } from "./Facts.ts";
import { formatsIn } from "./formats.ts";
import { learnBounds, learnValue } from "./learnValue.ts";
import { quotes, type LocatedDiagnostic } from "./locateDiagnostic.ts";
import { collect, isOpen, ordinaryValue, otherValue, put, sizeRange, valueFor } from "./ordinaryValue.ts";
import { entriesOf, getAt, placesOf, startsWith, type ConfigPlace, type Filled } from "./places.ts";
import { readOptions } from "./readLimits.ts";
import { formatsOf } from "./roleOf.ts";
import { isRequired, isSafe } from "./safety.ts";
import type { SchemaPart } from "./SchemaPart.ts";

const MISSING =
  /required|must (be (set|specified|configured|provided|present|defined|given)|have a config)|missing|must (specify|set|provide)|needs/i;
const UNWANTED =
  /(cannot|can't|not|only) be (set|specified|configured|used|provided)|not (allowed|supported|permitted|expected)|unconfigurable|read-only|only (valid|allowed|supported)/i;
const CONDITIONAL = /\b(when|if|unless|for|with)\b/i;
const SIZE = /\b(elements?|items?|blocks?|entries|(list|set|map) must)\b/i;

/** Gives up on a part, by taking out the nearest thing around it that may be left out. */
function abandon(config: InputObject, part: SchemaPart, place: ConfigPlace): InputObject {
  const optional = part.chain.findLast((outer) => outer.isField && !isRequired(outer));
  if (!optional) return config;
  optional.facts.hopeless = ordinaryValue(optional) === undefined;
  return put(config, optional, place, undefined);
}

function add(config: InputObject, part: SchemaPart, near: ConfigPlace): InputObject {
  const value = ordinaryValue(part);
  return value === undefined || !isOpen(part) ? abandon(config, part, near) : put(config, part, near, value);
}

function replace(config: InputObject, { part, place, value }: Filled): InputObject {
  if (!equal(getAt(config, place), value)) return config;
  const pinned = part.chain.find(({ arbitrary }) => arbitrary);
  if (pinned) return put(config, pinned, place, ordinaryValue(pinned));
  // Elements of a set must stay apart.
  const position = place.findLast((key) => typeof key === "number") ?? 0;
  const other = [ordinaryValue(part, position), otherValue(part, value)].find(
    (one) => one !== undefined && !equal(one, value),
  );
  return other === undefined ? abandon(config, part, place) : put(config, part, place, other);
}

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

/** Diagnostics about a collection itself: its size, its keys, its nulls or its repeats. */
function amendCollection(config: InputObject, diagnostic: LocatedDiagnostic, validator: boolean): InputObject {
  const { text, near, subject: part } = diagnostic;
  if (!part?.isCollection) return config;
  return placesOf(config, part).reduce((result, place) => {
    const value = getAt(config, place) as Input;
    const elements = entriesOf(value).map(([, one]) => one);
    const size = (part.kind === "set" ? distinct(elements) : elements).length;
    if (SIZE.test(text) && learnBounds(part, text, size)) return resize(result, part, place, elements);
    const isKey = part.kind === "map" && entriesOf(value).some(([key]) => quotes(text, String(key)));
    const keys = isKey && readOptions(text);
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

/** Diagnostics that something is missing, or is there and should not be. */
function amendPresence(config: InputObject, diagnostic: LocatedDiagnostic, validator: boolean): InputObject {
  const { text, subject, named, near } = diagnostic;
  const isAbsent = (part: SchemaPart): boolean => valueFor(config, part, near) === null;
  const isAlways = validator && named.length === 1 && !CONDITIONAL.test(text);
  if (subject && isAlways && MISSING.test(text)) {
    const homes = placesOf(config, subject.parent as SchemaPart).filter(
      (home) => getAt(config, [...home, subject.key]) === undefined,
    );
    if (homes.length > 0 && subject.fixed !== null) subject.required = true;
    if (homes.length > 0) return homes.reduce((result, home) => add(result, subject, home), config);
  }
  const absent = named.find((part) => isAbsent(part) && isOpen(part));
  if (absent && (MISSING.test(text) || absent === subject)) return add(config, absent, near);
  const unwanted = UNWANTED.test(text) && named.find((part) => !isAbsent(part) && !isRequired(part));
  if (unwanted && isAlways) unwanted.facts.hopeless = true;
  return unwanted ? put(config, unwanted, near, undefined) : config;
}

/** A number that must be at least as large as some others. */
function amendSum(config: InputObject, { text, suspects: [suspect], mentions }: LocatedDiagnostic): InputObject {
  if (suspect?.part.kind !== "number" || !/at least|greater|>=/i.test(text)) return config;
  const others = mentions.filter((part) => part !== suspect.part).map((part) => valueFor(config, part, suspect.place));
  const sum = others.filter(isNumber).reduce((total: number, one) => total + Number(numberText(one)), 0);
  const isUsable = sum > Number(suspect.value) && sum < 100_000 && isSafe(suspect.part, sum);
  return isUsable ? put(config, suspect.part, suspect.place, sum) : config;
}

/** The values that a diagnostic is about, if they can be told from the rest. */
function culpritsOf({ text, subject, suspects }: LocatedDiagnostic): Filled[] {
  const isOnePart = (some: Filled[]): boolean => some.every(({ part }) => part === some[0]?.part);
  if (subject && isOnePart(suspects) && suspects[0]?.part.field === subject) return suspects;
  const untried = suspects.filter(({ part, value }) => !part.facts.applied.has(value));
  const formats = formatsIn(text);
  const choices = [
    untried.filter(({ value }) => quotes(text, value)),
    untried.filter(({ part }) => formatsOf(part).some((format) => formats.includes(format))),
    untried,
  ];
  return choices.find((some) => some.length > 0 && isOnePart(some)) ?? [];
}

/**
 * Learns from one diagnostic, and returns the config changed to meet it, or the same config if no way is seen.
 * `validator` is true if it came from validation, whose answer for a value is final. That of a plan or an apply may
 * depend on the world.
 */
export function amend(config: InputObject, diagnostic: LocatedDiagnostic, validator: boolean): InputObject {
  const { text, subject, mentions } = diagnostic;
  for (const attempt of [amendCollection, amendPresence, amendSum]) {
    const amended = attempt(config, diagnostic, validator);
    if (amended !== config) return amended;
  }
  const culprits = culpritsOf(diagnostic);
  for (const { part, value } of culprits) {
    const isRelative =
      mentions.some((other) => !other.holds(part)) &&
      !readOptions(text) &&
      (part.kind !== "string" || CONDITIONAL.test(text));
    if (part.isPinned || isRelative || part.facts.applied.has(value)) continue;
    // Of several elements, only one need be at fault.
    const isCertain = quotes(text, value) || culprits.every((other) => equal(other.value, value));
    if (isCertain) (validator ? part.facts.refused : part.facts.failed).add(value);
    learnValue(part, text, value, validator && subject !== undefined);
  }
  return culprits.reduce(replace, config);
}
