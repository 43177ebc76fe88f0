// How a secret can be recognised in a provider's free text.
import { unescape } from "node:querystring";

/** Shorter text, or a loopback host, cannot be told from what a message would say anyway. */
export function isDistinct(text: string): boolean {
  if (text === "127.0.0.1" || text === "localhost") return false;
  return text.length >= 8 || (text.length >= 6 && /\d/.test(text) && /\D/.test(text));
}

const HTML_ESCAPES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;", '"': "&#34;", "'": "&#39;" };

/** The ways in which a provider may echo a text, apart from base64. */
export function spellings(text: string): string[] {
  const bytes = Buffer.from(text);
  const quoted = JSON.stringify(text).slice(1, -1);
  const goQuoted = quoted.replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
  const query = new URLSearchParams({ q: text }).toString().slice(2);
  const hex = bytes.toString("hex");
  const html = text.replace(/[<>&"']/g, (sign) => HTML_ESCAPES[sign]!);
  const encoded = [query, encodeURIComponent(bytes.toString()), hex, hex.toUpperCase(), bytes.join(" "), html];
  const lines = text.split("\n").map((line) => line.trim());
  return [
    text,
    text.normalize(),
    quoted,
    JSON.stringify(quoted).slice(1, -1),
    goQuoted,
    ...encoded,
    ...lines.filter((line) => line.length >= 16 && !line.startsWith("-----")),
  ];
}

/** A stretch of base64 in either alphabet, which may be escaped for a URL and broken into long lines. */
const BASE64 = /[\w+/%-]{8}[\w+/%-]*(?:(?<=[\w+/]{60})(?:\r?\n[ \t]*|(?:\\r)?\\n)[\w+/]+)*={0,2}/g;
const MAX_NESTING = 3;

/** What base64 may stand for. It may begin at any character, since what leads up to it can look like base64 too. */
function readings(base64: string): string {
  const digits = unescape(base64).replace(/\\[rn]/g, "");
  const decode = (padded: string): string[] =>
    [0, 1, 2, 3].map((skip) => Buffer.from(padded.slice(skip), "base64").toString());
  return digits.split("=").flatMap(decode).join("\0");
}

/** The text with `mark` in place of each stretch of base64 that stands for something with a secret in it. */
export function withoutEncoded(text: string, holdsSecret: (text: string) => boolean, mark: string): string {
  const encodes = (outer: string, nesting: number): boolean => {
    const inner = (outer.match(BASE64) ?? []).map(readings).join("\0");
    return inner !== "" && (holdsSecret(inner) || (nesting < MAX_NESTING && encodes(inner, nesting + 1)));
  };
  return encodes(text, 1) ? text.replace(BASE64, (stretch) => (encodes(stretch, 1) ? mark : stretch)) : text;
}

/**
 * Matches a quoted value that follows one of the names, as in a dump of JSON, HCL or a Go struct. That finds a secret
 * which the provider has printed but never returned. The first group is all that comes before the value.
 */
export function labelledValues(names: Iterable<string>): RegExp {
  const labels = [...names].map((name) => name.replace(/\W/g, "").replaceAll("_", "[_-]?"));
  return new RegExp(
    `((?<![a-z\\d_])(?:${labels.join("|")})(?:\\\\?")? ?[:=] ?(\\\\?"))(?:(?!\\2)(?:\\\\.|[^\\\\\\n]))+`,
    "gi",
  );
}
