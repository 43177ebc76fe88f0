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

export function expandUnique(input: Input, prefix: string): Input {
  if (typeof input === "string") return input.replaceAll(UNIQUE, prefix);
  if (typeof input !== "object" || input === null) return input;
  if (Array.isArray(input)) return input.map((element) => expandUnique(element, prefix));
  const expanded: InputObject = {};
  for (const [key, one] of Object.entries(input)) expanded[key.replaceAll(UNIQUE, prefix)] = expandUnique(one, prefix);
  return expanded;
}
