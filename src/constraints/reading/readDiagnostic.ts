import { formatsIn } from "../formats.ts";
import type { Reading } from "./Reading.ts";
import { readBounds, readGap, readOptions, readPattern, readSuggestions } from "./readLimits.ts";
import { readStandard } from "./readStandard.ts";

const LENGTH = /length|char|digit|letter|long|short|empty|bytes/i;
const SIZE = /\b(elements?|items?|blocks?|entries|(list|set|map) must)\b/i;
/** After a bracket the comma parts two bounds, and a number with more commas is a list. */
const THOUSANDS = /(?<= )\d{1,3}(,\d{3}|(,000){2,})(?!,?\d)/g;

/** What a diagnostic is about. Neither its name nor its value says what is wanted. */
export interface Refused {
  name?: string;
  value?: string;
  /** Fills the gaps in a value that the diagnostic describes. */
  word?: string;
}

function guess(text: string, { name = "", value, word = "a" }: Refused): Reading {
  const pattern = readPattern(text);
  let words = text.replace(/[\w.[\]]+/g, (token) => (token.split(/[.[]/).includes(name) ? " " : token));
  for (const noise of [pattern, value])
    if (noise && noise.length > 3 && Number.isNaN(Number(noise))) words = words.replaceAll(noise, " ");
  words = words.replace(THOUSANDS, (number) => number.replaceAll(",", ""));
  const [options, gap] = [readOptions(text), readGap(words)];
  const bounds = gap ? {} : readBounds(words);
  const limits = bounds.min === undefined && bounds.max === undefined ? undefined : bounds;
  const step = /(?:divisible by|multiples? of|increments of) (\d+)/i.exec(words)?.[1];
  const [formats, suggestions] = [formatsIn(words), readSuggestions(words, word)];
  return {
    exact: false,
    ...(options && { options }),
    ...(limits && { range: limits }),
    ...(limits && LENGTH.test(words) && { length: limits }),
    ...(limits && SIZE.test(words) && { size: limits }),
    ...(gap && { gap }),
    ...(step && { step: Number(step) }),
    ...(/lower.?case/i.test(words) && !/upper.?case|underscore|'_'/i.test(words) && { lowercase: true }),
    ...(pattern && { pattern }),
    ...(formats.length > 0 && { formats }),
    ...(suggestions.length > 0 && { suggestions }),
  };
}

/** What a diagnostic says about valid values: exactly, if it is a standard message, and otherwise by its words. */
export function readDiagnostic(text: string, refused: Refused = {}): Reading {
  return readStandard(text) ?? guess(text, refused);
}
