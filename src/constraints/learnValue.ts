import type { Input } from "../values/Input.ts";
import { numberText, parseNumber, type Numeric } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";
import { isWithin } from "./Bounds.ts";
import { distinct } from "./Facts.ts";
import { formatsIn } from "./formats.ts";
import { asText } from "./leafValues.ts";
import { matchingStrings } from "./matchingStrings.ts";
import { readBounds, readOptions, readPattern, readSuggestions } from "./readLimits.ts";
import { isIdentifying } from "./safety.ts";
import type { SchemaPart } from "./SchemaPart.ts";

const MAX_SUGGESTED = 24;

/** Takes over the bounds that a text states, if they explain why `size` was refused. */
export function learnBounds({ facts }: SchemaPart, text: string, size: Numeric): boolean {
  const { min, max } = readBounds(text);
  if (isWithin(size, { min, max })) return false;
  facts.min = min ?? facts.min;
  facts.max = max ?? facts.max;
  facts.derived = {};
  return true;
}

function suggest({ facts }: SchemaPart, values: Input[]): void {
  facts.suggested = distinct([...values, ...facts.suggested]).slice(0, MAX_SUGGESTED);
}

function learnString(part: SchemaPart, text: string, value: string): void {
  const { facts, context } = part;
  const pattern = readPattern(text);
  if (pattern !== undefined && pattern !== facts.pattern) {
    facts.pattern = pattern;
    suggest(part, matchingStrings(pattern, context.seed, Number(facts.min ?? 0)));
  }
  // Neither the pattern, the value nor the attribute's name says what format is wanted.
  let words = text.replace(/[\w.[\]]+/g, (word) => (word.split(/[.[]/).includes(part.name) ? " " : word));
  for (const noise of [pattern, value]) if (noise && noise.length > 3) words = words.replaceAll(noise, " ");
  if (/length|char|digit|letter|long|short|empty|bytes/i.test(words)) learnBounds(part, words, value.length);
  else suggest(part, Object.values(readBounds(words)).filter(isNumber).map(numberText));
  suggest(part, readSuggestions(words, asText(part, "a")));
  // Where values have worked already, a word in an error does not make a format.
  if (facts.applied.size === 0) facts.formats = [...new Set([...facts.formats, ...formatsIn(words)])];
}

/** Learns what a diagnostic says about a primitive that was refused. `validator` is true if validation refused it. */
export function learnValue(part: SchemaPart, text: string, value: Input, validator: boolean): void {
  const { facts } = part;
  const listed = part.kind === "bool" ? undefined : readOptions(text);
  const options = part.kind === "number" ? listed?.map(parseNumber).filter(isNumber) : listed;
  if (options?.length && !options.includes(value as never)) {
    facts.options = options;
    facts.closed = validator;
  } else if (isNumber(value)) {
    learnBounds(part, text, value);
    const step = Number(/(?:divisible by|multiples? of|increments of) (\d+)/i.exec(text)?.[1]);
    const below = step * Math.floor(Number(facts.min ?? 0) / step);
    if (step > 0) suggest(part, [below + step, below + 2 * step]);
  } else if (typeof value === "string") learnString(part, text, value);
  // An example's word that proves to name nothing needed no placeholder.
  if (!isIdentifying(part)) facts.examples = facts.examples.map((one) => facts.renamed.get(one) ?? one);
  facts.derived = {};
}
