import { randomInt } from "node:crypto";
import { mapLeaves, type Input } from "../values/Input.ts";

/** In any string of a case, this stands for a prefix that no other sequence and no existing object has. */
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
  return mapLeaves(input, (leaf) => (typeof leaf === "string" ? leaf.replaceAll(UNIQUE, prefix) : leaf));
}
