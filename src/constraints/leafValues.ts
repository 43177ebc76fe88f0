import { UNIQUE } from "../config/unique.ts";
import { durationMs } from "../values/durationMs.ts";
import { leavesOf, type Input } from "../values/Input.ts";
import type { Numeric } from "../values/numbers.ts";
import { isNumber } from "../values/Value.ts";
import { isWithin } from "./Bounds.ts";
import { isCostlyValue } from "./cheaper.ts";
import { documentVersions, parseDocument } from "./documents.ts";
import { distinct } from "./Facts.ts";
import { FORMATS, isLoopback, valuesOf, type Format } from "./formats.ts";
import { innerVersions, isVersionOfExample, structureOf } from "./inside.ts";
import { documented, isAmountText } from "./literals.ts";
import { narrow } from "./locateDiagnostic.ts";
import { formatsOf, roleOf } from "./roleOf.ts";
import { isMisread, isSafe, needsUnique, onlyValues, UNUSED_IDS } from "./safety.ts";
import type { SchemaPart } from "./SchemaPart.ts";
import { isLifetime, ordinaryHours, unitOf, waits } from "./timing.ts";

const MAX_LENGTH = 5000;

/** True if a value is within the bounds that the provider has stated. */
function isInBounds(part: SchemaPart, value: Input): boolean {
  const size = part.kind === "string" && typeof value === "string" ? value.length : part.kind === "number" && value;
  if (!isNumber(size)) return true;
  const isCapped = part.context.frugal && part.facts.min === undefined && roleOf(part).size;
  if (part.facts.gap && isWithin(size, part.facts.gap)) return false;
  return isWithin(size, part.facts) && (!isCapped || isWithin(size, { max: 1000 }));
}

/** True if a primitive or dynamic value is safe, and not known to be invalid. */
export function isViable(part: SchemaPart, value: Input): boolean {
  const { kind, context, facts } = part;
  // Any other value than a version of the example could be another object.
  const isBound = kind === "dynamic" && context.backend && facts.examples.some((one) => structureOf(one));
  const safe =
    isVersionOfExample(part, value, isSafe) ||
    (!isBound && leavesOf(value).every((leaf) => leaf === null || isSafe(part, leaf)));
  if (facts.remote && isLoopback(value)) return false;
  if (facts.lowercase && typeof value === "string" && /[^a-z\d./:-]/.test(value.replaceAll(UNIQUE, ""))) return false;
  return safe && isInBounds(part, value) && !part.facts.refused.has(value);
}

/** True if the part holds an address that the provider or its backend may connect to. */
export function isDialled(part: SchemaPart): boolean {
  return ["url", "host", "connection"].includes(roleOf(part).formats[0]?.id ?? "");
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
  const hours = format.id === "duration" && !waits(part) ? ordinaryHours(part).map((count) => `${count}h`) : [];
  const values = (part.facts.remote && format.remote) || valuesOf(format, seed);
  return [...hours, ...values, ...((validateOnly && format.unapplied) || [])];
}

/** The neighbours of an example's number or amount, which are likelier to be valid than any other. */
function nextAmounts({ facts }: SchemaPart): Input[] {
  return facts.examples.slice(0, 1).flatMap((example): Input[] => {
    const isPower = typeof example === "number" && example >= 64 && Number.isInteger(Math.log2(example));
    if (typeof example === "number") return isPower ? [example / 2, example * 2] : [example + 1];
    return isAmountText(example) ? [example.replace(/^\d+/, (count) => String(Number(count) + 1))] : [];
  });
}

/** Versions of a document or a dynamic value that differ in one ordinary value, and are the same object. */
export function ordinaryVersions(part: SchemaPart, value: Input): Input[] {
  return innerVersions(part, value, ordinaryLeaves).filter((one) => isViable(part, one));
}

function ordinaryStrings(part: SchemaPart): Input[] {
  const { facts } = part;
  const formats = formatsOf(part).filter((one) => one === roleOf(part).named || !isMisread(part, one));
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
    ...formatted.slice(0, 1),
    ...versions,
    ...formatted,
    // Once a format is certain, other text is only refused.
    ...(isCertain ? [] : roleOf(part).naming ? [...plain, ...chosen] : [...chosen, ...plain]),
  ];
}

function ordinaryNumbers(part: SchemaPart): Input[] {
  const { min, max } = part.facts;
  const unit = isLifetime(part.snakeName) ? unitOf(part.snakeName) : undefined;
  const lifetimes = unit ? ordinaryHours(part).map((hours) => Math.max(hours, (hours * 3600) / unit)) : [];
  const bounds = [min, typeof min === "number" ? min + 1 : undefined, max].filter(isNumber);
  return [...lifetimes, ...(roleOf(part).upper ? [3, 4] : []), 1, 2, ...bounds];
}

/** What the examples, the docs and then the part's name suggest. Where it names another object, nothing is made up. */
function candidates(part: SchemaPart): Input[] {
  const { facts, kind } = part;
  let guesses: Input[] = [asText(part, "a"), asText(part, "b")];
  if (kind === "bool") guesses = [true, false];
  else if (kind === "number") guesses = ordinaryNumbers(part);
  else if (kind === "string") guesses = ordinaryStrings(part);
  const amended = facts.suggested.filter((one) => structureOf(one) !== undefined);
  const [body] = [...amended, ...facts.examples].filter((one) => structureOf(one) && !facts.failed.has(one));
  const near = body === undefined ? nextAmounts(part) : [...amended, ...ordinaryVersions(part, body)];
  const told = [...documented(part), ...facts.offered];
  if (facts.refers) return [...told, ...(facts.examples.length > 0 ? [] : guesses.slice(0, 1))];
  // The docs give a lifetime's default, which is often none or a few seconds.
  const isTimed = kind === "number" ? isLifetime(part.snakeName) : formatsOf(part)[0]?.id === "duration";
  const amounts = kind === "string" && facts.amounts ? [1, 2, ...UNUSED_IDS].map(String) : [];
  const suggested = facts.pattern ? [...amounts, ...facts.suggested] : [...facts.suggested, ...amounts];
  return [...near, ...suggested, ...(isTimed || kind === "bool" ? [...guesses, ...told] : [...told, ...guesses])];
}

/** Addresses of the family that the part's name or description asks for. */
function ofFamily({ snakeName, traits }: SchemaPart, values: Input[]): Input[] {
  const words = `${snakeName} ${traits.description}`;
  return /v6/i.test(words) && !/v4/i.test(words) ? narrow(values, (one) => String(one).includes("::")) : values;
}

/** Ordinary values for a primitive or dynamic part, likeliest first. */
export function ordinaryLeaves(part: SchemaPart): Input[] {
  const { facts, kind } = part;
  if (facts.derived.ordinary) return facts.derived.ordinary;
  const listed = (facts.options ?? []).filter((value) => isViable(part, value));
  const all = [
    ...facts.examples,
    ...(listed.length > 0 ? listed : ofFamily(part, onlyValues(part) ?? candidates(part))),
  ];
  const usable = distinct(all).filter((value) => isViable(part, value));
  // A long wait is for providers that take no short one.
  const isCheap = (value: Input): boolean =>
    kind !== "string" || !isCostlyValue(value) || (durationMs(value) !== undefined && !waits(part));
  const cheap = usable.filter((value) => isCheap(value) || facts.examples.includes(value));
  const viable = listed.length === 0 && cheap.some((value) => !facts.failed.has(value)) ? cheap : usable;
  const isSpent = viable.every((value) => facts.failed.has(value)) && (viable.length === 0 || part.field.required);
  // What has worked goes first, and what has failed last.
  // A larger number that has worked among many others is no more ordinary for it.
  const keepsOrder = kind === "number" && !part.field.required && facts.failed.size === 0;
  const rank = (value: Input): number =>
    facts.applied.has(value) && !keepsOrder ? 0 : facts.failed.has(value) ? 2 : 1;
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
  if (part.kind !== "string" || part.facts.closed || part.facts.refers) return [];
  const shapes = [UNIQUE, "abcdefgh", "ABCDEFGH", "Abc-123", "a_b", "a.b", "a/b", "a:b", "*", "a".repeat(32)];
  const formatted = FORMATS.flatMap((format) => formatValues(part, format).slice(0, format.unapplied ? undefined : 1));
  return distinct([...shapes, ...formatted]).filter((value) => isViable(part, value));
}
