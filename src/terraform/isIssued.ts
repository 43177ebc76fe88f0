import type { ValueObject } from "../values/Value.ts";
import { decodeId, textsOf } from "./IdForms.ts";

const DIGEST = /(?<![\da-f])([\da-f]{32}|[\da-f]{40}|[\da-f]{64})(?![\da-f])/i;

const wordsOf = (text: string): string => ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ")} `;

/**
 * True if an ID looks drawn by a backend for a new object. One that is made of the plan, even encoded or hashed, is
 * known before any request, and one without a digit is likely the constant ID of a singleton.
 */
export function isIssued(id: unknown, planned: ValueObject): boolean {
  if (typeof id !== "string" || planned.id || !/\d/.test(id) || DIGEST.test(id)) return false;
  const readings = [id, ...(["base64", "hex"] as const).map((code) => decodeId(id, code))].map(wordsOf);
  const parts = [...textsOf(planned).values(), ...Object.values(planned).filter((one) => typeof one === "number")];
  return !parts.some((part) => readings.some((reading) => reading.includes(wordsOf(String(part)))));
}
