import { UNIQUE } from "../config/unique.ts";
import { leavesOf, type Input } from "../values/Input.ts";
import type { Numeric } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";
import { isWithin } from "./Bounds.ts";
import { isCostlyValue } from "./cheaper.ts";
import { documentVersions, parseDocument } from "./documents.ts";
import { distinct } from "./Facts.ts";
import { FORMATS, valuesOf, type Format } from "./formats.ts";
import { formatsOf, roleOf } from "./roleOf.ts";
import { isSafe, needsUnique, onlyValues } from "./safety.ts";
import type { SchemaPart } from "./SchemaPart.ts";

const MAX_LENGTH = 5000;

/** True if a value is within the bounds that the provider has stated. */
function isInBounds(part: SchemaPart, value: Input): boolean {
  const size = part.kind === "string" && typeof value === "string" ? value.length : part.kind === "number" && value;
  if (!isNumber(size)) return true;
  const isCapped = part.context.frugal && part.facts.min === undefined && roleOf(part).size;
  return isWithin(size, part.facts) && (!isCapped || isWithin(size, { max: 1000 }));
}

/** True if a primitive or dynamic value is safe, and not known to be invalid. */
export function isViable(part: SchemaPart, value: Input): boolean {
  const safe = leavesOf(value).every((leaf) => leaf === null || isSafe(part, leaf));
  return safe && isInBounds(part, value) && !part.facts.refused.has(value);
}

/** Free text as this part should hold it: after the placeholder, if it is a name. */
export function asText(part: SchemaPart, text: string): string {
  const isName = needsUnique(part) || (roleOf(part).naming && !part.context.validateOnly);
  return isName && text !== "" ? UNIQUE + text : text;
}

/** Strings of exactly this length, plainest first. */
export function ofLength(part: SchemaPart, length: Numeric | undefined): string[] {
  if (typeof length !== "number" || length > MAX_LENGTH) return [];
  const padded = (text: string): string => text.padEnd(length, text.at(-1)).slice(0, length);
  return [asText(part, "a"), asText(part, "b"), "1", "A"].map(padded);
}

function formatValues(part: SchemaPart, format: Format): string[] {
  const { seed, validateOnly } = part.context;
  return [...valuesOf(format, seed), ...((validateOnly && format.unapplied) || [])];
}

function ordinaryStrings(part: SchemaPart): Input[] {
  const { facts } = part;
  const formats = formatsOf(part);
  const formatted = formats.flatMap((format) => formatValues(part, format));
  // Two documents of one object, such as a body to create it and one to update it, are usually alike.
  const isJson = formats[0]?.id === "json" && facts.examples.length === 0;
  const siblings = isJson ? (part.field.parent?.members ?? []).flatMap((one) => one.facts.examples) : [];
  const given = [...facts.examples, ...siblings].find(parseDocument);
  const document = given ?? formatted.find((one) => !facts.refused.has(one)) ?? null;
  const versions = documentVersions(document, part.context.backend ? `${UNIQUE}a` : "a");
  const plain = [asText(part, "a"), asText(part, "b"), ...ofLength(part, facts.min)];
  const isCertain = formats[0]?.id === "duration" && (facts.formats.length > 0 || facts.refused.size > 0);
  const chosen = [...facts.seen, ...roleOf(part).words];
  return [
    ...(given ? versions : []),
    ...facts.suggested,
    ...formatted.slice(0, 1),
    ...versions,
    ...formatted,
    // Once a format is certain, other text is only refused.
    ...(isCertain ? [] : roleOf(part).naming ? [...plain, ...chosen] : [...chosen, ...plain]),
  ];
}

function ordinaryNumbers(part: SchemaPart): Input[] {
  const { min, max, suggested } = part.facts;
  const bounds = [min, typeof min === "number" ? min + 1 : undefined, max].filter(isNumber);
  return [...suggested, ...(roleOf(part).upper ? [3, 4] : []), 1, 2, ...bounds];
}

/** Ordinary values for a primitive or dynamic part, likeliest first. */
export function ordinaryLeaves(part: SchemaPart): Input[] {
  const { facts, kind } = part;
  if (facts.derived.ordinary) return facts.derived.ordinary;
  let guesses: Input[] = [asText(part, "a"), asText(part, "b")];
  if (kind === "bool") guesses = [true, false];
  else if (kind === "number") guesses = ordinaryNumbers(part);
  else if (kind === "string") guesses = ordinaryStrings(part);
  const documented = part.context.documented?.(part) ?? [];
  const listed = (facts.options ?? []).filter((value) => isViable(part, value));
  const all = [...facts.examples, ...(listed.length > 0 ? listed : (onlyValues(part) ?? [...documented, ...guesses]))];
  const usable = distinct(all).filter((value) => isViable(part, value));
  // A long duration is for providers that take no short one.
  const cheap = usable.filter((value) => kind !== "string" || !isCostlyValue(value) || facts.examples.includes(value));
  const viable = listed.length === 0 && cheap.some((value) => !facts.failed.has(value)) ? cheap : usable;
  const isSpent = viable.every((value) => facts.failed.has(value)) && (viable.length === 0 || part.field.required);
  // What has worked goes first, and what has failed last.
  const rank = (value: Input): number => (facts.applied.has(value) ? 0 : facts.failed.has(value) ? 2 : 1);
  const values = distinct([...viable, ...(isSpent ? lastResorts(part) : [])]);
  return (facts.derived.ordinary = values.sort((a, b) => rank(a) - rank(b)));
}

/** One more value like the first ordinary one, for a set that needs many. */
export function numbered(part: SchemaPart, index: number): Input | undefined {
  const [first] = ordinaryLeaves(part);
  if (index < 2 || part.isField || part.facts.options) return undefined;
  let value: Input | undefined;
  if (typeof first === "number") value = first + index;
  else if (typeof first === "string" && /[a-z]$/.test(first))
    value = first.slice(0, -1) + "abcdefghijklmnopqrstuvwxyz"[index % 26];
  return value !== undefined && isViable(part, value) ? value : undefined;
}

/** When the provider does not say what it wants, everything is worth one try. */
function lastResorts(part: SchemaPart): Input[] {
  if (part.kind === "number")
    return [0, 10, 100, 5, 30, 60, 128, 1024, 3600, 0.5, -1].filter((one) => isViable(part, one));
  if (part.kind !== "string" || part.facts.closed) return [];
  const shapes = [UNIQUE, "abcdefgh", "ABCDEFGH", "Abc-123", "a_b", "a.b", "a/b", "a:b", "*", "a".repeat(32)];
  const formatted = FORMATS.flatMap((format) => formatValues(part, format).slice(0, format.unapplied ? undefined : 1));
  return distinct([...shapes, ...formatted]).filter((value) => isViable(part, value));
}
