import { UNIQUE } from "../../config/unique.ts";
import { quotes } from "../../constraints/locateDiagnostic.ts";
import type { SchemaPart } from "../../constraints/SchemaPart.ts";
import type { Input } from "../../values/Input.ts";

/** True if an error has a value as a word of its own. */
export function mentions(error: string, value: Input): boolean {
  if (typeof value !== "string" && typeof value !== "number") return false;
  return quotes(error, value) || (String(value).length > 2 && error.split(/[\s"'`/,:;()[\]]+/).includes(String(value)));
}

/** True if an error speaks of an attribute, as `owner_id` or as "owner ID". One word alone is as likely to be English. */
export function speaksOf(error: string, { snakeName }: SchemaPart): boolean {
  return snakeName.includes("_") && new RegExp(`\\b${snakeName.replaceAll("_", "[ _]?")}\\b`, "i").test(error);
}

/** The word that an error puts in front of a value, as in `role "a" does not exist`. */
export function calledIn(error: string, value: Input): string | undefined {
  const before = error.slice(0, Math.max(0, error.lastIndexOf(String(value))));
  return /([a-z]+)(?: (?:name|id))?[\s:"'`\\]+$/i.exec(before)?.[1]?.toLowerCase();
}

/** An error less the placeholder, whose word would be taken for its own. */
export function ownWords(error: string): string {
  return error.replaceAll(UNIQUE, "");
}
