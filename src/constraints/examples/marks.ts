import { parseLink } from "../../config/Link.ts";
import { nameOf } from "../../config/NodeName.ts";
import { referenceOf } from "../../config/references.ts";
import { UNIQUE } from "../../config/unique.ts";
import { joinParts } from "../../config/variables.ts";
import type { Input } from "../../values/Input.ts";
import { stepKey } from "../../values/Path.ts";
import { formatNamed, isNaming } from "../roleOf.ts";
import { holdsLabels, isRecordType, wordsOfKey } from "./Setting.ts";

// While a text is defused, a private character stands for each reference in it, and one for the placeholder.

/** For character classes. A raw reference may give a host or a path just as its example wrote it. */
export const [SAFE_MARK, RAW_MARK, ANY_MARK] = ["\uE000-\uE7FF", "\uE800-\uEFFF", "\uE000-\uF8FF"];
const [FIRST_SAFE, FIRST_RAW, MAX_MARKS] = [0xe000, 0xe800, 0x800];
const REFERENCE = new RegExp(`([${SAFE_MARK}${RAW_MARK}])`);
const MASK = "\uF8FF";

/** Values of these formats are defused where they are set, or else the backend gives them to an object of ours. */
const DEFUSED_FORMATS = new Set(["host", "ip", "url", "connection", "file", "cidr"]);
const HANDLE = /(^|_)(g?u?uid|arn|urn|key|number|accessor|port)s?$/;

function isRaw(reference: string): boolean {
  const { target, path } = parseLink(reference);
  const names = path.flatMap((step) => (typeof step === "number" ? [] : wordsOfKey(String(stepKey(step)))));
  const [name = "", { type }] = [names.at(-1), nameOf(target)];
  const format = formatNamed(name)?.id ?? "";
  if (holdsLabels(names.at(-2) ?? "") || format === "domain" || name === "common_name") return true;
  if (isNaming(name) || HANDLE.test(name)) return false;
  return type.startsWith("data.") || isRecordType(type) || !DEFUSED_FORMATS.has(format);
}

/** Changes the text that some parts make. A reference that the change keeps stays one. */
export function changeParts(parts: Input[], change: (text: string) => string): Input {
  const references: Input[] = [];
  const markOf = (part: Input): string => {
    if (references.length >= MAX_MARKS) return UNIQUE;
    const reference = referenceOf(part);
    const first = reference !== undefined && isRaw(reference) ? FIRST_RAW : FIRST_SAFE;
    return String.fromCharCode(first + references.push(part) - 1);
  };
  // A private character of the text itself is given a mark too, so that it is not taken for one.
  const marked = parts
    .map((part) => (typeof part === "object" ? markOf(part) : String(part).replace(new RegExp(REFERENCE, "g"), markOf)))
    .join("");
  const pieces = change(marked).split(REFERENCE);
  return joinParts(
    pieces.map((piece, at) => (at % 2 ? (references[piece.charCodeAt(0) % MAX_MARKS] ?? piece) : piece)),
  );
}

/** The text with one character for the placeholder, whose braces are no part of a host and are a map to YAML. */
export function masked(text: string): string {
  return text.replaceAll(UNIQUE, MASK);
}

export function unmasked(text: string): string {
  return text.replaceAll(MASK, UNIQUE);
}
