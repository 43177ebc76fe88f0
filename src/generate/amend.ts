import { equal } from "../values/equal.ts";
import type { Input, InputObject } from "../values/Input.ts";
import { isNumber } from "../values/Value.ts";
import { quotes, type Complaint } from "./Complaint.ts";
import { formatsIn } from "./formats.ts";
import { learnBounds, learnValue } from "./learnValue.ts";
import { entriesOf, getAt, placesOf, startsWith, type Filled, type Place } from "./places.ts";
import { readOptions } from "./readLimits.ts";
import { formatsOf } from "./roleOf.ts";
import { isRequired, isSafe } from "./safety.ts";
import type { Slot } from "./Slot.ts";
import { collect, isOpen, otherValue, placeFor, put, sizeRange, tameValue } from "./tameValue.ts";

const MISSING =
  /required|must (be (set|specified|configured|provided|present|defined|given)|have a config)|missing|must (specify|set|provide)|needs/i;
const UNWANTED =
  /(cannot|can't|not|only) be (set|specified|configured|used|provided)|not (allowed|supported|permitted|expected)|unconfigurable|read-only|only (valid|allowed|supported)/i;
const CONDITIONAL = /\b(when|if|unless|for|with)\b/i;
const SIZE = /\b(elements?|items?|blocks?|entries|(list|set|map) must)\b/i;

/** Gives up on a slot, by taking out the nearest thing around it that may be left out. */
function abandon(config: InputObject, slot: Slot, place: Place): InputObject {
  const optional = slot.chain.findLast((outer) => outer.isField && !isRequired(outer));
  if (!optional) return config;
  optional.facts.hopeless = tameValue(optional) === undefined;
  return put(config, optional, place.slice(0, optional.chain.length), undefined);
}

function add(config: InputObject, slot: Slot, near: Place): InputObject {
  const [place, value] = [placeFor(config, slot, near), tameValue(slot)];
  return value === undefined || !isOpen(slot) ? abandon(config, slot, place) : put(config, slot, place, value);
}

function replace(config: InputObject, { slot, place, value }: Filled): InputObject {
  if (!equal(getAt(config, place), value)) return config;
  const pinned = slot.chain.find(({ arbitrary }) => arbitrary);
  if (pinned) return put(config, pinned, place.slice(0, pinned.chain.length), tameValue(pinned));
  // Elements of a set must stay apart.
  const position = place.findLast((key) => typeof key === "number") ?? 0;
  const other = [tameValue(slot, position), otherValue(slot, value)].find(
    (one) => one !== undefined && !equal(one, value),
  );
  return other === undefined ? abandon(config, slot, place) : put(config, slot, place, other);
}

function resize(config: InputObject, slot: Slot, place: Place): InputObject {
  const [least, most] = sizeRange(slot);
  const elements = entriesOf(getAt(config, place) ?? null).map(([, element]): Input | undefined => element);
  for (let variant = 0; elements.length < least; variant++) {
    const element = tameValue(slot.element, variant);
    if (variant > 2 * least || !elements.some((one) => equal(one, element))) elements.push(element);
  }
  if (elements.includes(undefined)) return abandon(config, slot, place);
  return put(config, slot, place, collect(slot, elements.slice(0, most) as Input[]));
}

/** Complaints about a collection itself: its size, its keys, its nulls or its repeats. */
function amendCollection(config: InputObject, slot: Slot, { text, near }: Complaint, validator: boolean): InputObject {
  let result = config;
  for (const place of placesOf(config, slot)) {
    const value = getAt(config, place) as Input;
    const entries = entriesOf(value);
    const isKey = slot.kind === "map" && entries.some(([key]) => quotes(text, String(key)));
    if (
      SIZE.test(text) &&
      learnBounds(
        slot,
        text,
        new Set(entries.map(([, one], index) => (slot.kind === "set" ? JSON.stringify(one) : index))).size,
      )
    ) {
      result = resize(result, slot, place);
    } else if (isKey && readOptions(text)) {
      Object.assign(slot.facts, {
        options: readOptions(text)?.filter((key) => isSafe(slot.element, key) || validator),
      });
      result = put(
        result,
        slot,
        place,
        collect(
          slot,
          entries.map(([, one]) => one),
        ),
      );
    } else if (
      startsWith(near, place) &&
      (isKey || /duplicate|unique/i.test(text.replaceAll("{{unique}}", "")) || entries.some(([, one]) => one === null))
    ) {
      const tame = tameValue(slot);
      if (validator && !equal(tame, value)) slot.facts.refused.add(value);
      if (!equal(tame, value)) result = put(result, slot, place, tame);
    }
  }
  return result;
}

/** Complaints that something is missing, or is there and should not be. */
function amendPresence(
  config: InputObject,
  { text, subject, mentions, near }: Complaint,
  validator: boolean,
): InputObject {
  const named = [...new Set([...(subject ? [subject] : []), ...mentions])];
  const isAbsent = (slot: Slot): boolean => (getAt(config, placeFor(config, slot, near)) ?? null) === null;
  if (subject && validator && named.length === 1 && MISSING.test(text) && !CONDITIONAL.test(text)) {
    const homes = placesOf(config, subject.parent as Slot).filter(
      (home) => getAt(config, [...home, subject.key]) === undefined,
    );
    if (homes.length > 0 && subject.fixed !== null) subject.required = true;
    if (homes.length > 0) return homes.reduce((result, home) => add(result, subject, home), config);
  }
  const absent = named.find((slot) => isAbsent(slot) && isOpen(slot));
  if (absent && (MISSING.test(text) || absent === subject)) return add(config, absent, near);
  const unwanted = UNWANTED.test(text) && named.find((slot) => !isAbsent(slot) && !isRequired(slot));
  if (unwanted && validator && named.length === 1 && !CONDITIONAL.test(text)) unwanted.facts.hopeless = true;
  return unwanted ? put(config, unwanted, placeFor(config, unwanted, near), undefined) : config;
}

/** A number that must be at least as large as some others. */
function amendSum(config: InputObject, { text, suspects: [suspect], mentions }: Complaint): InputObject {
  if (suspect?.slot.kind !== "number" || !/at least|greater|>=/i.test(text)) return config;
  const others = mentions
    .filter((slot) => slot !== suspect.slot)
    .map((slot) => getAt(config, placeFor(config, slot, suspect.place)));
  const sum = others.reduce(
    (total: number, one) => total + (typeof one === "number" ? one : isNumber(one) ? Infinity : 0),
    0,
  );
  const isUsable = sum > Number(suspect.value) && sum < 100_000 && isSafe(suspect.slot, sum);
  return isUsable ? put(config, suspect.slot, suspect.place, sum) : config;
}

/** The values that a complaint is about, if they can be told from the rest. */
function culpritsOf({ text, subject, suspects }: Complaint): Filled[] {
  const isOneSlot = (some: Filled[]): boolean => some.every(({ slot }) => slot === some[0]?.slot);
  if (subject && isOneSlot(suspects) && suspects[0]?.slot.field === subject) return suspects;
  const untried = suspects.filter(({ slot, value }) => !slot.facts.applied.has(value));
  const formats = formatsIn(text);
  const choices = [
    untried.filter(({ value }) => quotes(text, value)),
    untried.filter(({ slot }) => formatsOf(slot).some((format) => formats.includes(format))),
    untried,
  ];
  return choices.find((some) => some.length > 0 && isOneSlot(some)) ?? [];
}

/**
 * Learns from one complaint, and returns the config changed to meet it, or the same config if no way is seen.
 * `validator` is true if it came from validation, whose answer for a value is final. That of a plan or an apply may
 * depend on the world.
 */
export function amend(config: InputObject, complaint: Complaint, validator: boolean): InputObject {
  const { text, subject, mentions } = complaint;
  for (const attempt of [
    () => (subject?.isCollection ? amendCollection(config, subject, complaint, validator) : config),
    () => amendPresence(config, complaint, validator),
    () => amendSum(config, complaint),
  ]) {
    const amended = attempt();
    if (amended !== config) return amended;
  }
  const culprits = culpritsOf(complaint);
  for (const { slot, value } of culprits) {
    const isRelative =
      mentions.some((other) => !other.holds(slot)) &&
      !readOptions(text) &&
      (slot.kind !== "string" || CONDITIONAL.test(text));
    if (slot.isPinned || isRelative || slot.facts.applied.has(value)) continue;
    // Of several elements, only one need be at fault.
    const isCertain = quotes(text, value) || culprits.every((other) => equal(other.value, value));
    if (isCertain) (validator ? slot.facts.refused : slot.facts.failed).add(value);
    learnValue(slot, text, value, validator && subject !== undefined);
  }
  return culprits.reduce(replace, config);
}
