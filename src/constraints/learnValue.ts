import { UNIQUE } from "../config/unique.ts";
import type { Input } from "../values/Input.ts";
import { numberText, parseNumber, type Numeric } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";
import { isWithin, shifted, type Bounds } from "./Bounds.ts";
import { distinct, type Facts } from "./Facts.ts";
import { asText, ordinaryLeaves } from "./leafValues.ts";
import { matchingStrings } from "./reading/matchingStrings.ts";
import { readDiagnostic } from "./reading/readDiagnostic.ts";
import type { Reading } from "./reading/Reading.ts";
import { isIdentifying } from "./safety.ts";
import type { SchemaPart } from "./SchemaPart.ts";

const MAX_SUGGESTED = 24;
const AMOUNTS = /quantit|\bint(eger|32|64)?\b|number|numeric|percent|strconv\.|\[0-9\.?\]|\\d/i;
const MAX_GUESSES = 20;
/** A range is wrong if two values in it fail. A format has more spellings to try, and a list has its items. */
const CHANCES = { range: 2, format: 8 };

type Limits = Partial<Pick<Facts, "options" | "closed" | "min" | "max" | "gap" | "lowercase" | "formats">>;

/** The bounds, if they explain why `size` was refused. */
export function explaining(size: Numeric, bounds: Bounds | undefined, { min, max }: Bounds): Bounds | undefined {
  return bounds && !isWithin(size, bounds) ? { min: bounds.min ?? min, max: bounds.max ?? max } : undefined;
}

/** What a reading rules out, as far as that explains why the value was refused. */
function limitsOf(part: SchemaPart, reading: Reading, value: Input, validator: boolean): Limits {
  const { facts, kind } = part;
  const options = kind === "number" ? reading.options?.map(parseNumber).filter(isNumber) : reading.options;
  if (kind !== "bool" && options?.length && !options.includes(value as never)) return { options, closed: validator };
  if (isNumber(value)) {
    const { gap, range } = reading;
    return gap && isWithin(value, gap) ? { gap } : { ...explaining(value, range, facts) };
  }
  if (typeof value !== "string") return {};
  // Where values have worked already, a word in an error does not make a format.
  const named = reading.exact || facts.applied.size === 0 ? (reading.formats ?? []) : [];
  const formats = named.filter((format) => !facts.formats.includes(format));
  return {
    ...(reading.lowercase &&
      !facts.lowercase &&
      /[^a-z\d.-]/.test(value.replaceAll(UNIQUE, "")) && { lowercase: true }),
    ...explaining(value.length, reading.length, facts),
    ...(formats.length > 0 && { formats: [...facts.formats, ...formats] }),
  };
}

function suggestionsOf(part: SchemaPart, reading: Reading, value: Input): Input[] {
  const { facts, context } = part;
  const { step, gap, range, length, pattern, suggestions = [] } = reading;
  const outside = [gap?.max !== undefined && shifted(gap.max, 1), gap?.min !== undefined && shifted(gap.min, -1)];
  if (isNumber(value)) {
    const multiples = step ? [1, 2].map((times) => step * (times + Math.floor(Number(facts.min ?? 0) / step))) : [];
    return [...multiples, ...outside.filter(isNumber)];
  }
  if (typeof value !== "string") return [];
  const isNew = pattern !== undefined && pattern !== facts.pattern;
  if (isNew) facts.pattern = pattern;
  return [
    ...suggestions,
    // An example of a name is still good for its form.
    ...(context.backend ? suggestions.filter((one) => !one.includes(UNIQUE)).map((one) => one + UNIQUE) : []),
    ...[...outside, ...Object.values((!length && range) || {})].filter(isNumber).map(numberText),
    ...(isNew ? matchingStrings(pattern, context.seed, Number(facts.min ?? 0)) : []),
  ];
}

/** True if a value that has worked lies outside the limits. */
function isDisproved({ facts }: SchemaPart, { options, min, max, gap }: Limits): boolean {
  const sizeOf = (value: Input): Input => (typeof value === "string" ? value.length : value);
  const isOutside = (size: Input): boolean =>
    isNumber(size) && (gap ? isWithin(size, gap) : !isWithin(size, { min, max }));
  return facts.applied.values.some((value) => (options ? !options.includes(value) : isOutside(sizeOf(value))));
}

/** Takes over limits that were guessed, or withdraws them once the values that keep to them get the same answer. */
function weigh(part: SchemaPart, key: string, limits: Limits): void {
  const { facts } = part;
  const earlier = facts.guesses.get(key);
  const names = Object.keys(limits) as (keyof Limits)[];
  if (earlier && (names.length === 0 || earlier.chances === 0)) {
    if (earlier.chances === 0 || facts.applied.size > 0) return;
    earlier.chances = ordinaryLeaves(part).every((one) => facts.failed.has(one)) ? 0 : earlier.chances - 1;
    if (earlier.chances === 0) Object.assign(facts, earlier.before);
  } else if (names.length > 0 && !isDisproved(part, limits) && facts.guesses.size < MAX_GUESSES) {
    const before = Object.fromEntries(names.map((name) => [name, facts[name]]));
    const chances = limits.options?.length ?? (limits.formats ? CHANCES.format : CHANCES.range);
    facts.guesses.set(key, earlier ?? { before, chances });
    Object.assign(facts, limits);
  }
}

/**
 * Learns what a diagnostic says about a primitive that was refused. `validator` is true if validation refused it.
 * True if the diagnostic says what is wanted instead.
 */
export function learnValue(part: SchemaPart, text: string, value: Input, validator: boolean): boolean {
  const { facts, name } = part;
  const shown = isNumber(value) ? numberText(value) : String(value);
  const reading = readDiagnostic(text, { name, value: shown, word: asText(part, "a") });
  const limits = limitsOf(part, reading, value, validator);
  facts.derived = {};
  if (reading.exact) Object.assign(facts, limits);
  else weigh(part, JSON.stringify({ ...reading, suggestions: undefined }), limits);
  facts.amounts ||= AMOUNTS.test(text.replaceAll(name, ""));
  const suggestions = suggestionsOf(part, reading, value);
  facts.suggested = distinct([...suggestions, ...facts.suggested]).slice(0, MAX_SUGGESTED);
  // An example's word that proves to name nothing needed no placeholder.
  if (!isIdentifying(part)) facts.examples = facts.examples.map((one) => facts.renamed.get(one) ?? one);
  facts.derived = {};
  return Object.keys(limits).length + suggestions.length > 0;
}
