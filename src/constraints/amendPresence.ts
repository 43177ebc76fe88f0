import type { InputObject } from "../values/Input.ts";
import { learnValue } from "./learnValue.ts";
import type { LocatedDiagnostic } from "./locateDiagnostic.ts";
import { abandon, isOpen, ordinaryValue, put, valueFor } from "./ordinaryValue.ts";
import { getAt, placesOf, type ConfigPlace } from "./places.ts";
import { isRequired } from "./safety.ts";
import type { SchemaPart } from "./SchemaPart.ts";

const MISSING =
  /required|mandatory|must (be (set|specified|configured|provided|present|defined|given|supplied)|have a config)|missing|must (specify|set|provide)|needs/i;
/** A backend may see the zero value of what a config leaves out. */
const ZERO =
  /^(Invalid|Unsupported) value: (""|0|null):|(not|n't) be (blank|empty|null)|\bno \S+ (specified|provided|given)/;
const UNWANTED =
  /(cannot|can't|not|only) be (set|specified|configured|used|provided)|not (allowed|supported|permitted|expected)|unconfigurable|read-only|only (valid|allowed|supported|available)|^Forbidden/i;
export const CONDITIONAL = /\b(when|if|unless|for|with)\b/i;
/** A backend says "for" and "with" of all sorts of things. */
const BACKEND_CONDITIONAL = /\b(when|if|unless|without)\b/i;

function add(config: InputObject, part: SchemaPart, near: ConfigPlace): InputObject {
  const value = ordinaryValue(part);
  return value === undefined || !isOpen(part) ? abandon(config, part, near) : put(config, part, near, value);
}

/** Meets a diagnostic that something is missing, or is there and should not be. */
export function amendPresence(config: InputObject, diagnostic: LocatedDiagnostic, validator: boolean): InputObject {
  const { text, subject, named, near, isPlaced } = diagnostic;
  const isAbsent = (part: SchemaPart): boolean => valueFor(config, part, near) === null;
  const isZero = ZERO.test(text);
  const isAlone = named.length === 1 || (isPlaced && !validator);
  const isAlways = isAlone && !(validator ? CONDITIONAL : BACKEND_CONDITIONAL).test(text);
  const isWanted = MISSING.test(text) || isZero;
  if (subject?.isLeaf && isAbsent(subject) && isWanted) learnValue(subject, text, null, false);
  const guess = subject?.facts.guesses.get(text);
  // The same words with the attribute there show that they were not about its absence.
  if (subject && guess && !isAbsent(subject)) [subject.required, guess.chances] = [false, 0];
  if (guess?.chances === 0) return config;
  // What a backend has done without is needed only beside something else.
  if (subject && isAlways && isWanted && (validator || !subject.facts.omitted)) {
    const homes = placesOf(config, subject.parent as SchemaPart).filter(
      (home) => getAt(config, [...home, subject.key]) === undefined,
    );
    const isNew = homes.length > 0 && !subject.required && subject.fixed !== null && (validator || isOpen(subject));
    if (isNew && !isPlaced && !validator) subject.facts.guesses.set(text, { before: {}, chances: 1 });
    subject.required ||= isNew;
    if (homes.length > 0) return homes.reduce((result, home) => add(result, subject, home), config);
  }
  // A plain word in a backend's error is seldom a call for the attribute of that name.
  const isMeant = (part: SchemaPart): boolean => part === subject && (validator || isPlaced);
  const absent = named.find((part) => isAbsent(part) && isOpen(part));
  if (absent && (MISSING.test(text) || isMeant(absent))) return add(config, absent, near);
  const unwanted = UNWANTED.test(text) && named.find((part) => !isAbsent(part) && !isRequired(part));
  if (unwanted && isAlways && validator) unwanted.facts.hopeless = true;
  else if (unwanted && !validator && unwanted.facts.applied.size === 0)
    unwanted.facts.hopeless = unwanted.facts.strikes > 0 || (isAlways && isPlaced);
  return unwanted ? put(config, unwanted, near, undefined) : config;
}
