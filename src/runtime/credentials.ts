// The secrets that a text holds, or that several settings make together. A provider may show one of them alone.
import { isUtf8 } from "node:buffer";
import { unescape } from "node:querystring";
import { isInputObject, type Input } from "../values/Input.ts";

const CREDENTIAL_NAME = /pass|pwd|(?<![a-z])(?:pw|pin)$|secret|token|key|auth|cred|sig(?:nature)?$|session|cookie/i;
/** What goes with a credential, and is none. */
const ABOUT_CREDENTIAL = /(?:type|method|mode|name|file|path|ur[il]|source|mechanism)$/i;
const USER_NAME = /user|login|e?mail|account|id$/i;

const SCHEME = /\b(?:bearer|basic|token|api-?key|negotiate) +([^\s"',;]+)/gi;
/** The user and password of a URL, or of a DSN without a scheme. A password may itself hold an `@`. */
const USER_INFO = /(?<![^\s"'=,/])([^\s"':/@=,]{0,256}):(?!\/\/)([^\s"]{1,1024})@/g;
/** A name with its value, as in JSON, YAML, a query or a cookie. */
const PAIR =
  /(?<![\w.-])([\w.-]+)["']?[ \t]*[:=][ \t]*("(?:[^"\\]|\\.){1,8192}"|'[^'\n]+'|\{[^{}"\n]+\}|[^\s"'&;,{[]+)/g;
/** The same in connection strings, where only a space or only a semicolon ends the value. */
const LOOSE_PAIRS = [/(?<!\S)(\w+)=(\S+)/g, /(?:^|;) ?(\w+)=([^;\n]+)/g];
const WORD = /[\w+~-]+/g;
/** Stretches of a private key are in its public key too. */
const PEM = /-----BEGIN [A-Z\d ]+-----[^-]*/g;
const BASE64 = /^[\w+/-]{8}[\w+/-]*={0,2}$/;
/** How often a part may be wrapped, as is a password in base64 in JSON in base64. */
const MAX_DEPTH = 5;
/** Keeps a large map of settings from making their square. */
const MAX_HALVES = 16;

export function namesCredential(name: string): boolean {
  return CREDENTIAL_NAME.test(name) && !ABOUT_CREDENTIAL.test(name);
}

/** Letters and digits that take turns, as in no name that somebody chose. */
function looksDrawn(text: string): boolean {
  return (text.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) >= 2 && /^[^\s./:]*$/.test(text);
}

function unquoted(value: string): string {
  if (!/^["'{]/.test(value)) return value;
  try {
    return JSON.parse(value) as string;
  } catch {
    return value.slice(1, -1);
  }
}

function decodedText(text: string): string[] {
  const bytes = BASE64.test(text) ? Buffer.from(text, "base64") : undefined;
  return bytes && isUtf8(bytes) && !/[^\P{Cc}\s]/u.test(bytes.toString()) ? [bytes.toString()] : [];
}

/** The credentials that stand in a text itself, and the values in it that may hold more. */
function partsOf(text: string, byLooks: boolean): { credentials: string[]; values: string[] } {
  const pairsBy = (pattern: RegExp): [string, string][] =>
    [...text.matchAll(pattern)].map(([, name, value]) => [name!, unquoted(value!)]);
  const pairs = pairsBy(PAIR);
  const values = pairs.map(([, value]) => value);
  const words = byLooks ? (text.replace(PEM, "").match(WORD) ?? []).filter(({ length }) => length >= 16) : [];
  const credentials = [
    ...[...text.matchAll(SCHEME)].map(([, credential]) => credential!),
    ...[...text.matchAll(USER_INFO)].flatMap(([, user, password]) => [password!, `${user}:${password}`]),
    ...[...pairs, ...LOOSE_PAIRS.flatMap(pairsBy)].filter(([name]) => namesCredential(name)).map(([, value]) => value),
    ...(byLooks ? [...values, ...words].filter(looksDrawn) : []),
    ...decodedText(text).flatMap((decoded) => [decoded, /^[^\s:]*:(\S+)$/.exec(decoded)?.[1] ?? decoded]),
  ];
  return { credentials: credentials.flatMap((one) => [one, unescape(one)]), values };
}

/**
 * The credentials in a text: what follows `Bearer` or the like, the password of a URL, values under names such as
 * `token`, and what base64 stands for. With `byLooks`, also whatever looks drawn at random.
 */
export function credentialsIn(text: string, byLooks: boolean): string[] {
  const [found, seen] = [new Set<string>(), new Set([text])];
  for (let [depth, wrappers] = [0, [text]]; depth < MAX_DEPTH; depth++) {
    wrappers = wrappers.flatMap((wrapper) => {
      const { credentials, values } = partsOf(wrapper, byLooks);
      for (const credential of credentials) found.add(credential);
      return [...credentials, ...values].filter((part) => !seen.has(part) && seen.add(part));
    });
  }
  found.delete(text);
  return [...found];
}

/** Each `user:password` of the settings, which is what basic authentication sends. Either half may be a plain word. */
export function loginsIn(settings: Input): string[] {
  const [users, passwords] = [new Set<string>(), new Set<string>()];
  const visit = (input: Input, name: string): void => {
    if (Array.isArray(input)) for (const one of input) visit(one, name);
    else if (isInputObject(input)) for (const [key, one] of Object.entries(input)) visit(one, key);
    else if (typeof input === "string" || typeof input === "number") {
      if (USER_NAME.test(name)) users.add(String(input));
      if (namesCredential(name)) passwords.add(String(input));
    }
  };
  visit(settings, "");
  const few = (texts: Set<string>): string[] => [...texts].slice(0, MAX_HALVES);
  return few(users).flatMap((user) => few(passwords).map((password) => `${user}:${password}`));
}
