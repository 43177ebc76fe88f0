import { isCostlyValue } from "./cheaper.ts";
import { FORMATS, formatsIn, valuesOf, type Format } from "./formats.ts";
import type { SchemaPart } from "./SchemaPart.ts";

/** What the name and description of a part say about it. */
export interface Role {
  /** The format that its name suggests. */
  named: Format | undefined;
  /** That one, then those that its description suggests. */
  formats: Format[];
  /** Words that the description quotes, which may be the values that it takes. */
  words: string[];
  /** It describes an object and names none. Every other string is taken to name one. */
  descriptive: boolean;
  /** It is plainly a name or an ID. */
  naming: boolean;
  /** A number that is likely to set how much work is done. */
  size: boolean;
  /** The upper end of a range. */
  upper: boolean;
  /** A host whose port is another attribute, or that port. */
  paired: boolean;
  /** It says where in an API the object is. */
  locating: boolean;
  /** Setting it could leave an object behind or send a request astray, so only a user may. */
  reserved: boolean;
}

const DESCRIPTIVE = new RegExp(
  "(^|_)(description|comment|note|message|text|content|summary|reason|encoding|charset|collat(e|ion)|ctype|locale|" +
    "language|type|kind|mode|method|format|algorithm|protocol|scheme|level|state|status|strategy|tier|class|size|" +
    "unit|color|colour|separator|delimiter|privilege|permission|visibility|priority|severity|direction|action|" +
    "effect|operator|volatility|return)$",
);
const NAMING = /(^|_)(name|id|identifier|slug|username|bucket)$/;
const SIZE = /(^|_)(length|len|count|size|bits?|bytes|rounds|iterations|cost|replicas|sleep|wait|delay)(_|$)|^min_/;
const UPPER = /^(max|maximum|to|end|high|last)(_|$)|_(max|maximum|to|end)$/;
const PORT = /(^|_)port$/;
const KEEPS_OBJECT =
  /(skip|prevent|disable|no)_(on_)?(drop|destroy|delet)|(delet(e|ion)|termination|destroy)_(protect|policy)|(^|_)(retain|keep|abandon)(_|$)|^protected$/;
const STEERS_REQUEST = /^(read|destroy|delete)_(method|path|url|endpoint)$/;
const URL_PATH = /\b(api|url|uri|http|request) path\b/i;

/** Formats that descriptions mention in passing all the time. They count only in the opening words. */
const PASSING = new Set(["url", "host", "region", "account", "integer", "boolean", "ip", "email", "domain", "arn"]);

const roles = new WeakMap<SchemaPart, Role>();

/** True if a number under this name says how much or how long. */
export function isAmount(name: string): boolean {
  return (SIZE.test(name) || /(^|_)(timeout|duration|interval|seconds|ms)$/.test(name)) && !NAMING.test(name);
}

/** True if a value under this name describes an object, and names none. */
export function isDescriptive(name: string): boolean {
  return DESCRIPTIVE.test(singular(name)) || DESCRIPTIVE.test(name);
}

export function singular(name: string): string {
  return name.replace(/ies$/, "y").replace(/(?<![su])s$/, "");
}

export function isNaming(name: string): boolean {
  return NAMING.test(singular(name));
}

export function isPortName(name: string): boolean {
  return PORT.test(name);
}

/** True if a switch under this name makes the provider wait for the object to be ready. */
export function isWaiting(name: string): boolean {
  return /^wait(_|$)/.test(name);
}

/** True if a setting under this name may leave the object behind when it is destroyed. */
export function keepsObject(name: string): boolean {
  return KEEPS_OBJECT.test(singular(name));
}

/** The format that a name in snake case suggests. */
export function formatNamed(name: string): Format | undefined {
  const one = singular(name);
  return FORMATS.find((format) => format.name?.test(one) || format.name?.test(name));
}

function namedFormat(part: SchemaPart): Format | undefined {
  return formatNamed(part.field.parent?.name === "timeouts" ? "duration" : part.snakeName);
}

function describedFormats(description: string, naming: boolean): Format[] {
  const opening = formatsIn(
    description
      .split(/\s+/, 5)
      .join(" ")
      .replace(/\b(of|for|to|in|from|that)\b.*/, ""),
  );
  return naming ? opening : formatsIn(description).filter((one) => !PASSING.has(one.id) || opening.includes(one));
}

/** Quoted words that could be values: no attribute names, nothing slow, and nothing like a host or a path. */
function quotedWords(part: SchemaPart, description: string): string[] {
  const words = [...description.matchAll(/[`"']([\w+-]{1,40})[`"']/g)].map((match) => match[1] as string);
  return words.filter((word) => !part.field.parent?.member(word) && !isCostlyValue(word)).slice(0, 12);
}

function isPaired(part: SchemaPart): boolean {
  const siblings = part.field.parent?.members ?? [];
  const isHost = (one: SchemaPart): boolean =>
    one.kind === "string" && ["host", "ip"].includes(namedFormat(one)?.id ?? "");
  const isPort = (one: SchemaPart): boolean => one.isLeaf && PORT.test(one.snakeName);
  return (isHost(part) && siblings.some(isPort)) || (isPort(part) && siblings.some(isHost));
}

export function roleOf(part: SchemaPart): Role {
  let role = roles.get(part);
  if (role) return role;
  const { description = "", borrowed, computed } = part.traits;
  const [name, named] = [singular(part.snakeName), namedFormat(part)];
  const naming = NAMING.test(name);
  const isText = part.kind === "string";
  const isSteering = STEERS_REQUEST.test(name);
  const locating = !isSteering && !borrowed && named?.id === "file" && URL_PATH.test(description);
  const own = isText && !borrowed ? describedFormats(description, naming) : [];
  const page = isText ? (part.context.described?.(part) ?? "") : "";
  // A page may be wrong, so what it suggests rules out no other value, and gets few tries.
  const paged = describedFormats(page, naming)
    .filter((format) => format !== named && !own.includes(format))
    .map((format) => ({ ...format, strict: false, values: (seed: number) => valuesOf(format, seed).slice(0, 2) }));
  const strays =
    // A create that is given up on may go through all the same.
    part.chain[0]?.name === "timeouts" || keepsObject(name) || isSteering || locating;
  role = {
    named,
    formats: [...new Set([...(named ? [named] : []), ...own, ...paged])],
    words: isText ? quotedWords(part, description) : [],
    descriptive: isDescriptive(part.snakeName),
    naming,
    size: SIZE.test(part.snakeName),
    upper: UPPER.test(part.snakeName),
    paired: isPaired(part),
    locating,
    // SDKv2 declares the ID of every resource optional, although no config may set it.
    reserved: (part.path === "id" && computed === true) || (part.context.backend && strays),
  };
  roles.set(part, role);
  return role;
}

/** The formats of a part: those that diagnostics named, then those that its name and description suggest. */
export function formatsOf(part: SchemaPart): Format[] {
  const { formats } = part.facts;
  return formats.length === 0 ? roleOf(part).formats : [...new Set([...formats, ...roleOf(part).formats])];
}

export function hasFormat(part: SchemaPart, id: string): boolean {
  return formatsOf(part).some((format) => format.id === id);
}
