import { UNIQUE } from "../config/unique.ts";
import { equal } from "../values/equal.ts";
import type { Input } from "../values/Input.ts";
import { isUnder } from "../values/Path.ts";
import { isNumber } from "../values/Value.ts";
import { CLOSED, valuesOf, type Format } from "./formats.ts";
import { algorithmOf } from "./keyMaterial.ts";
import { isLiteral } from "./literals.ts";
import { formatsOf, hasFormat, roleOf } from "./roleOf.ts";
import type { SchemaPart } from "./SchemaPart.ts";
import { awaitsReadiness } from "./timing.ts";

const LEAVES_DIRECTORY = /^\s*([/\\]|[a-z]:[/\\])|["'= ,]\/|\.\.|~|\bfile:/i;
const NAMES_HOST = new RegExp(`://(?!${CLOSED.replaceAll(".", "\\.")}(/|$))`);
const NAMES_ADDRESS = /(?<![\d.])(?!127\.)\d{1,3}(\.\d{1,3}){3}(?![\d.])/;

/** Numbers cannot carry a prefix, so numeric IDs come from a range that counters do not reach. */
export const UNUSED_IDS = [2_147_480_001, 2_147_480_002];

/** A limit on requests may apply to every client, and to the call that would delete it. These hold nobody back. */
const AMPLE_RATES = [1_000_000, 2_000_000];
export const THROTTLES = /rate_?limit|throttl|quota/;
const SPAN = /(^|_)(duration|interval|period|window)(_|$)/;
const RATE = /(^|_)(rate|requests|rps|qps|burst|leases)(_|$)/;

const WHOLLY = new RegExp(
  "^(delete|purge)_(all_)?(versions|revisions|history)$|^purge_on_(destroy|delete)$|^(hard|permanent(ly)?)_delet|" +
    "^(deletion|delete|destroy)_allowed$|^allow_(deletion|destroy)$",
);

/** True for a switch without which a destroy is refused, or leaves something of the object, such as its old versions. */
export function completesDelete({ kind, snakeName, context, isOutermost }: SchemaPart): boolean {
  return kind === "bool" && context.backend && isOutermost && WHOLLY.test(snakeName);
}

/** True unless free text here is known to name no object. */
function mayName(part: SchemaPart): boolean {
  const { descriptive, paired } = roleOf(part);
  return part.facts.closed ? /^(name|id)$/.test(part.path) : !descriptive && !paired;
}

/** True if what a user wrote here is to be taken for the name of an object. */
export function isIdentifying(part: SchemaPart): boolean {
  const { naming, named } = roleOf(part);
  return mayName(part) && (naming || !(named ?? part.facts.formats[0])?.anonymous);
}

function listedValues(part: SchemaPart, format: Format): string[] {
  if (part.facts.remote && format.remote) return format.remote;
  return [...valuesOf(format, part.context.seed), ...(format.edges ?? [])];
}

/** True for text without the placeholder that still cannot name an object. */
function isAnonymous(part: SchemaPart, text: string): boolean {
  // An empty element names nothing, whereas an empty name often stands for a default object.
  if (text === "") return !part.field.required && (!part.isField || !isIdentifying(part));
  return !roleOf(part).naming && formatsOf(part).some((one) => one.anonymous && listedValues(part, one).includes(text));
}

/** True if strings here must carry the placeholder: names in a backend, and files, since sequences run at once. */
export function needsUnique(part: SchemaPart): boolean {
  const { backend, validateOnly } = part.context;
  return backend ? mayName(part) : !validateOnly && !part.facts.closed && roleOf(part).named?.id === "file";
}

/** The only values that may be generated for a part, if there is such a list. */
export function onlyValues(part: SchemaPart): Input[] | undefined {
  const { backend, validateOnly, type } = part.context;
  const { paired, naming, reserved } = roleOf(part);
  if (validateOnly) return undefined;
  if (reserved || awaitsReadiness(part)) return part.kind === "bool" ? [false] : [];
  if (completesDelete(part)) return [true];
  if (paired) return part.kind === "number" ? [1] : part.snakeName.endsWith("port") ? ["1"] : ["127.0.0.1"];
  if (
    part.kind === "number" &&
    backend &&
    THROTTLES.test(`${type} ${part.path}`) &&
    RATE.test(part.snakeName) &&
    !SPAN.test(part.snakeName)
  )
    return AMPLE_RATES;
  if (part.kind === "number")
    return hasFormat(part, "mode") ? [0o755, 0o700] : backend && naming ? UNUSED_IDS : undefined;
  if (part.kind === "bool") return undefined;
  // Where the name suggests the format too, caution wins.
  const strict = formatsOf(part).find((one) => one.strict && (one === roleOf(part).named || !isMisread(part, one)));
  return strict && listedValues(part, (strict.id === "host" && meantIp(part)) || strict);
}

/** True if a description only seems to ask for a format: a validator has a list, or it is that of an "IP protocol". */
export function isMisread(part: SchemaPart, format: Format): boolean {
  const isConstant = roleOf(part).descriptive || part.facts.options !== undefined;
  return part.facts.closed || (format.id === "ip" && isConstant && !part.facts.formats.includes(format));
}

/** The format for IPs, if a name such as `addresses` leaves it open and the description speaks of nothing else. */
function meantIp(part: SchemaPart): Format | undefined {
  const isOpen = /address(es)?$/.test(part.snakeName) && !/host|port|url/i.test(part.traits.description ?? "");
  return isOpen ? formatsOf(part).find(({ id }) => id === "ip") : undefined;
}

/** True if text can lead neither out of the working directory nor to another machine. */
function isHarmless(text: string): boolean {
  return !LEAVES_DIRECTORY.test(text) && !NAMES_HOST.test(text) && !NAMES_ADDRESS.test(text);
}

/** Decides whether a primitive may go into a config. Every generated, repaired and shrunk one passes through here. */
export function isSafe(part: SchemaPart, value: Input): boolean {
  if (awaitsReadiness(part)) return value === false;
  if (part.context.validateOnly || part.facts.examples.some((example) => equal(example, value))) return true;
  const only = onlyValues(part);
  if (only) return only.includes(value);
  if (typeof value !== "string") return part.kind !== "dynamic" || !isNumber(value) || !roleOf(part).naming;
  if (part.facts.remote && formatsOf(part).some(({ remote }) => remote?.includes(value))) return true;
  if (hasFormat(part, "private key") && algorithmOf(value) && part.facts.offered.includes(value)) return true;
  const isUnusedId = part.facts.amounts && part.path !== part.context.name && UNUSED_IDS.map(String).includes(value);
  const isListed = part.context.backend && (isUnusedId || isLiteral(part, value));
  const named = value.includes(UNIQUE) || !needsUnique(part) || isAnonymous(part, value) || isListed;
  return named && (isHarmless(value) || isFromExample(part, value));
}

/** A document that was edited from an example may keep the paths and URLs that the user wrote in it. */
function isFromExample(part: SchemaPart, text: string): boolean {
  const given = part.facts.examples.filter((example) => typeof example === "string");
  const rest = text.replace(/"(?:[^"\\]|\\.)*"/g, (quoted) =>
    given.some((one) => one.includes(quoted)) ? "" : quoted,
  );
  return rest !== text && isHarmless(rest);
}

/** True unless the port is one of several that merely stand beside an address, with nothing to tie it to that. */
function isPortOfHost({ snakeName, field }: SchemaPart): boolean {
  const start = snakeName.replace(/_?port$/, "");
  return (field.parent?.members ?? []).some((one) => {
    const format = one.kind === "string" && roleOf(one).named?.id;
    return format === "host" || (format === "ip" && one.snakeName.startsWith(start));
  });
}

/** True if generated configs always set the part: left out, it could stand for a default object or port, or for a wait. */
export function isRequired(part: SchemaPart): boolean {
  if (part.required || part.context.validateOnly || part.fixed === null) return part.required;
  const { backend, name } = part.context;
  if (backend && part.isField && name !== undefined && isUnder(name, part.path)) return true;
  // Left out, it may well be on.
  if (part.kind === "bool") return awaitsReadiness(part) || completesDelete(part);
  if (part.kind !== "string" && part.kind !== "number") return false;
  if (part.snakeName.endsWith("port")) return roleOf(part).paired && isPortOfHost(part);
  return backend && part.path === "name" && !part.traits.computed;
}
