import { UNIQUE } from "../config/unique.ts";
import type { Input } from "../values/Input.ts";
import { isNumber } from "../values/Value.ts";
import { CLOSED, valuesOf, type Format } from "./formats.ts";
import { formatsOf, hasFormat, roleOf } from "./roleOf.ts";
import type { Slot } from "./Slot.ts";

const LEAVES_DIRECTORY = /^\s*([/\\]|[a-z]:[/\\])|["'= ,]\/|\.\.|~|\bfile:/i;
const NAMES_HOST = new RegExp(`://(?!${CLOSED.replaceAll(".", "\\.")}(/|$))`);
const NAMES_ADDRESS = /(?<![\d.])(?!127\.)\d{1,3}(\.\d{1,3}){3}(?![\d.])/;

/** Numbers cannot carry a prefix, so numeric IDs come from a range that counters do not reach. */
const UNUSED_IDS = [2_147_480_001, 2_147_480_002];

/** True unless free text here is known to name no object. */
function mayName(slot: Slot): boolean {
  const { descriptive, paired } = roleOf(slot);
  return slot.facts.closed ? /^(name|id)$/.test(slot.path) : !descriptive && !paired;
}

/** True if what a user wrote here is to be taken for the name of an object. */
export function isIdentifying(slot: Slot): boolean {
  const { naming, named } = roleOf(slot);
  return mayName(slot) && (naming || !(named ?? slot.facts.formats[0])?.anonymous);
}

function listedValues(slot: Slot, format: Format): string[] {
  return [...valuesOf(format, slot.setting.seed), ...(format.edges ?? [])];
}

/** True for text without the placeholder that still cannot name an object. */
function isAnonymous(slot: Slot, text: string): boolean {
  // An empty element names nothing, whereas an empty name often stands for a default object.
  if (text === "") return !slot.field.required && (!slot.isField || !isIdentifying(slot));
  return !roleOf(slot).naming && formatsOf(slot).some((one) => one.anonymous && listedValues(slot, one).includes(text));
}

/** True if strings here must carry the placeholder: names in a backend, and files, since sequences run at once. */
export function needsUnique(slot: Slot): boolean {
  const { backend, validateOnly } = slot.setting;
  return backend ? mayName(slot) : !validateOnly && !slot.facts.closed && roleOf(slot).named?.id === "file";
}

/** The only values that may be generated for a slot, if there is such a list. */
export function onlyValues(slot: Slot): Input[] | undefined {
  const { backend, validateOnly } = slot.setting;
  const { paired, naming, reserved } = roleOf(slot);
  if (validateOnly) return undefined;
  if (reserved) return slot.kind === "bool" ? [false] : [];
  if (paired) return slot.kind === "number" ? [1] : slot.name.endsWith("port") ? ["1"] : ["127.0.0.1"];
  if (slot.kind === "number")
    return hasFormat(slot, "mode") ? [0o755, 0o700] : backend && naming ? UNUSED_IDS : undefined;
  if (slot.kind === "bool") return undefined;
  // A validator's list shows that a description misled us. Where the name says so too, caution wins.
  const strict = formatsOf(slot).find((one) => one.strict && (!slot.facts.closed || one === roleOf(slot).named));
  return strict && listedValues(slot, strict);
}

/** True if text can lead neither out of the working directory nor to another machine. */
function isHarmless(text: string): boolean {
  return !LEAVES_DIRECTORY.test(text) && !NAMES_HOST.test(text) && !NAMES_ADDRESS.test(text);
}

/** Decides whether a primitive may go into a config. Every generated, repaired and shrunk one passes through here. */
export function isSafe(slot: Slot, value: Input): boolean {
  if (slot.setting.validateOnly || slot.facts.examples.includes(value)) return true;
  const only = onlyValues(slot);
  if (only) return only.includes(value);
  if (typeof value !== "string") return slot.kind !== "dynamic" || !isNumber(value) || !roleOf(slot).naming;
  const named = value.includes(UNIQUE) || !needsUnique(slot) || isAnonymous(slot, value);
  return named && (isHarmless(value) || isFromExample(slot, value));
}

/** A document that was edited from an example may keep the paths and URLs that the user wrote in it. */
function isFromExample(slot: Slot, text: string): boolean {
  const given = slot.facts.examples.filter((example) => typeof example === "string");
  const rest = text.replace(/"(?:[^"\\]|\\.)*"/g, (quoted) =>
    given.some((one) => one.includes(quoted)) ? "" : quoted,
  );
  return rest !== text && isHarmless(rest);
}

/** True if generated configs always set the slot: left out, it could stand for a default object or port. */
export function isRequired(slot: Slot): boolean {
  if (slot.required || slot.setting.validateOnly || slot.fixed === null) return slot.required;
  if (slot.kind !== "string" && slot.kind !== "number") return false;
  if (slot.name.endsWith("port")) return roleOf(slot).paired;
  return slot.setting.backend && slot.path === "name" && !slot.traits.computed;
}
