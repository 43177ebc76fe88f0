import { randomInt } from "node:crypto";
import type { Input, InputObject } from "../values/Input.ts";

/** In any string or key of a case, this stands for a prefix that no other sequence and no existing object has. */
export const UNIQUE = "{{unique}}";

/**
 * A new prefix: `tfs`, a digit and six lower-case letters or digits, as long as the placeholder. It does not come
 * from the seed, since two runs with one seed may share a backend.
 */
export function uniquePrefix(): string {
  return `tfs${randomInt(10)}${randomInt(36 ** 6)
    .toString(36)
    .padStart(6, "0")}`;
}

/** The unique prefixes in a text, whichever runs drew them. */
export function prefixesIn(text: string): string[] {
  return text.match(/tfs\d[a-z\d]{6}/g) ?? [];
}

function replaceText(input: Input, from: string, to: string): Input {
  if (typeof input === "string") return input.replaceAll(from, to);
  if (typeof input !== "object" || input === null) return input;
  if (Array.isArray(input)) return input.map((element) => replaceText(element, from, to));
  const replaced: InputObject = {};
  for (const [key, one] of Object.entries(input)) replaced[key.replaceAll(from, to)] = replaceText(one, from, to);
  return replaced;
}

export function expandUnique(input: Input, prefix: string): Input {
  return replaceText(input, UNIQUE, prefix);
}

/** Puts the placeholder back in every string and key. */
export function restoreUnique(input: Input, prefix: string): Input {
  return replaceText(input, prefix, UNIQUE);
}

/** The text with the placeholder in place of the prefix of any run. */
export function withPlaceholder(text: string): string {
  return text.replace(/tfs\d[a-z\d]{6}/g, UNIQUE);
}
