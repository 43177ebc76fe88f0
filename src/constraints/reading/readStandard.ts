import { parseNumber } from "../../values/numbers.ts";
import type { Bounds } from "../Bounds.ts";
import { CLOSED, FORMATS } from "../formats.ts";
import type { Reading } from "./Reading.ts";

type Parser = [RegExp, (...groups: string[]) => Omit<Reading, "exact">];

const N = String.raw`(-?\d+(?:\.\d+)?)`;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;

const bounds = (min?: string, max?: string): Bounds => ({
  ...(min !== undefined && { min: parseNumber(min) }),
  ...(max !== undefined && { max: parseNumber(max) }),
});
const unquote = (text: string): string => text.slice(1, -1).replace(/\\(["\\])/g, "$1");
const format = (id: string) => (): Omit<Reading, "exact"> => ({ formats: FORMATS.filter((one) => one.id === id) });

/** A Go slice, printed with `%q` or `%v`. Old versions of the Framework quote each string twice. */
function slice(text: string): string[] {
  const quoted = text.match(new RegExp(QUOTED, "g"))?.map(unquote);
  return quoted?.map((one) => (/^".*"$/.test(one) ? unquote(one) : one)) ?? text.split(" ");
}

const sdk = (wording: string): RegExp => new RegExp(String.raw`\bexpected (?:value of )?\S+ (?:url )?to ${wording}`);
const framework = (wording: string): RegExp => new RegExp(String.raw`\bAttribute \S+ ${wording}, got: `);
const LIMITS = `(?:between ${N} and ${N}|at least ${N}|at most ${N})`;

const PARSERS: Parser[] = [
  // SDKv2
  [sdk(String.raw`be one of \[(.*?)\], got`), (list) => ({ options: slice(list) })],
  [sdk(String.raw`be in the range \(${N} - ${N}\)`), (min, max) => ({ range: bounds(min, max) })],
  [sdk(String.raw`be at least \(${N}\)`), (min) => ({ range: bounds(min) })],
  [sdk(String.raw`be at most \(${N}\)`), (max) => ({ range: bounds(undefined, max) })],
  [sdk(`be divisible by ${N}`), (step) => ({ step: Number(step) })],
  [sdk("be a valid port number( or 0)?,"), (zero) => ({ range: bounds(zero ? "0" : "1", "65535") })],
  [sdk(`match regular expression (${QUOTED})`), (pattern) => ({ pattern: unquote(pattern) })],
  [sdk("not be (an )?empty"), () => ({ length: { min: 1 } })],
  [sdk("not (be any of|be one of|contain any of|match regular expression)"), () => ({})],
  [sdk("be a base64 string"), format("base64")],
  [sdk("be a valid RFC3339 date"), format("timestamp")],
  [sdk("be a valid UUID"), format("uuid")],
  [sdk("be a valid MAC address"), format("mac")],
  [sdk("(be a valid CIDR|contain a (valid )?(network )?(Value|CIDR))"), format("cidr")],
  [sdk("contain a valid IP range"), () => ({ suggestions: ["127.0.0.1-127.0.0.2"] })],
  [sdk("contain a valid IP(v[46] address)?,"), format("ip")],
  [sdk("(be a valid url|have a host)"), format("url")],
  [
    sdk(String.raw`have a url with schema of: "([\w,]+)"`),
    (schemes) => ({ ...format("url")(), suggestions: schemes.split(",").map((one) => `${one}://${CLOSED}`) }),
  ],
  [
    new RegExp(String.raw`\bexpected length of \S+ to be in the range \(${N} - ${N}\)`),
    (min, max) => ({ length: bounds(min, max) }),
  ],
  [/" contains an invalid JSON: /, format("json")],
  [/\bAttribute (?:\S+ )?requires (\d+) item minimum/, (min) => ({ size: bounds(min) })],
  [/\bAttribute (?:\S+ )?supports (\d+) item maximum/, (max) => ({ size: bounds(undefined, max) })],
  // These name attributes, and say nothing of values.
  [/\S": ((only )?one of `|all of `|conflicts with )/, () => ({})],
  // The Framework's validators
  [framework(String.raw`value must be one of: \[(.*?)\]`), (list) => ({ options: slice(list) })],
  [framework(String.raw`value must be none of: \[.*?\]`), () => ({})],
  [framework(`value must be ${LIMITS}`), (a, b, min, max) => ({ range: bounds(a ?? min, b ?? max) })],
  [
    framework(`(?:string length|UTF-8 character count) must be ${LIMITS}`),
    (a, b, min, max) => ({ length: bounds(a ?? min, b ?? max) }),
  ],
  [
    framework(`(?:list|set|map) must contain (?:at least ${N} elements)?(?: and )?(?:at most ${N} elements)?`),
    (min, max) => ({ size: bounds(min, max) }),
  ],
  [framework("value must match regular expression '(.*)'"), (pattern) => ({ pattern })],
];

/** What a standard message of SDKv2 or of the Framework's validators says. Undefined for any other text. */
export function readStandard(text: string): Reading | undefined {
  // The refused value comes last, and may read like another message.
  const matches = PARSERS.flatMap(([wording, parse]) => {
    const match = wording.exec(text);
    return match ? [{ match, parse }] : [];
  });
  const [first] = matches.sort((a, b) => a.match.index - b.match.index);
  return first && { exact: true, ...first.parse(...first.match.slice(1)) };
}
