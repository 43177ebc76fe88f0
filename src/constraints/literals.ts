import { UNIQUE } from "../config/unique.ts";
import { cached } from "../values/cached.ts";
import type { Input } from "../values/Input.ts";
import { readOptions } from "./reading/readLimits.ts";
import { roleOf } from "./roleOf.ts";
import type { SchemaPart } from "./SchemaPart.ts";

// With a backend, text without the unique prefix could name somebody's object. These say which of it cannot.

const OBJECTS =
  "owner|role|user|member|group|team|account|principal|database|db|schema|table|tablespace|namespace|project|" +
  "org|organi[sz]ation|tenant|workspace|environment|cluster|zone|network|parent|backend|mount|path|folder|" +
  "repo|repository|repositorie|queue|topic|secret|server|host|node|volume|pool|template|ref|accessor|arn|entitie|entity|" +
  "vpc|subnet|instance|vm|device|datastore|dataset|collection|catalog|warehouse|keyspace|realm|site|app|application|" +
  "vhost|upstream|exchange|stream|channel|grantee|assignee|login";
const REFERS = new RegExp(`(^|_)((${OBJECTS})(_number)?|[ug]?id)s?$|names?$|^policy$|policies$`);
/** A `restart_policy` is one of a few constants, and a `policy` may be an object. */
const MAY_REFER = /(^|_)(policy|(key|scope|source|target|provider|profile|service|object|assignment)s?)$/;
const DESCRIBES_REFERENCE = /^(the |an? )?(\w+ )?(name|id|path)s? of\b|\bexisting\b/i;
const CONSTANT = /^[A-Z][A-Za-z\d_]*$/;
/** Words such as `Read Only`, `TLSv1.2` or `text/plain`. No host, address, wildcard or command line is made of these. */
const WORDS = /^[a-z\d]([\w+]|[ -][a-z\d]|[/:][a-z]|\.\d)*$/i;
const ISSUED_ID = /[\da-f]{8}/i;
const AMOUNT = /^\d+(\.\d+)?([a-zA-Z]{1,2}|%)?$/;

const documentedValues = new WeakMap<SchemaPart, Input[]>();

/** The values that the docs and other types' examples give for a part, and those that its description lists. */
export function documented(part: SchemaPart): Input[] {
  return cached(documentedValues, part, () => {
    const listed = part.kind === "string" ? (readOptions(part.traits.description ?? "") ?? []) : [];
    return [...(part.context.documented?.(part) ?? []), ...listed.filter((one) => /^[\w.+-]+$/.test(one))];
  });
}

/** True if this text here may be the name of another object, or of this one. */
export function mayRefer(part: SchemaPart, text = ""): boolean {
  const { snakeName, path, context, traits, facts } = part;
  if (roleOf(part).naming || path === context.name || facts.refers || REFERS.test(snakeName)) return true;
  return (MAY_REFER.test(snakeName) && !CONSTANT.test(text)) || DESCRIBES_REFERENCE.test(traits.description ?? "");
}

/** True for a count or a quantity that is written as text, such as `"3"` or `"250m"`. */
export function isAmountText(value: Input): value is string {
  return typeof value === "string" && AMOUNT.test(value);
}

/** True once there is a sign that a string takes amounts. */
function takesAmounts({ facts }: SchemaPart): boolean {
  return facts.amounts || facts.examples.some(isAmountText);
}

/** True if text is among the values that a diagnostic or the description lists, and looks like a constant. */
function isListedConstant(part: SchemaPart, text: string): boolean {
  const { options = [], offered } = part.facts;
  const listed = [...options, ...offered, ...documented(part)];
  // A list with an object of ours in it is a list of objects.
  const isOfObjects = options.some((one) => String(one).includes(UNIQUE));
  return listed.includes(text) && WORDS.test(text) && !ISSUED_ID.test(text) && !isOfObjects;
}

/** True for a constant or an amount that the provider or its docs stand for, and that names no object. */
export function isLiteral(part: SchemaPart, text: string): boolean {
  const isGiven = part.context.documented?.(part).includes(text) || isListedConstant(part, text);
  return text !== "" && (isGiven || (isAmountText(text) && takesAmounts(part))) && !mayRefer(part, text);
}
