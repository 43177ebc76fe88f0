import { withPlaceholder } from "../../config/unique.ts";
import { quotes } from "../../constraints/locateDiagnostic.ts";
import type { SchemaPart } from "../../constraints/SchemaPart.ts";
import { splitDiagnostic } from "../../constraints/reading/splitDiagnostic.ts";
import { formatDiagnostics } from "../../provider/formatDiagnostics.ts";
import type { Diagnostic } from "../../provider/Reply.ts";
import type { Input } from "../../values/Input.ts";

/** True if an error has a value as a word of its own. */
export function mentions(error: string, value: Input): boolean {
  if (typeof value !== "string" && typeof value !== "number") return false;
  return quotes(error, value) || (String(value).length > 2 && error.split(/[\s"'`/,:;()[\]]+/).includes(String(value)));
}

/** True if an error quotes a value by itself or with a qualifier, and not as one step of a path. */
export function singlesOut(error: string, value: Input): boolean {
  const quoted = [...error.matchAll(/["'`]([^"'`\s/]+)["'`]/g)].map((match) => match[1]!);
  return typeof value === "string" && quoted.some((one) => one === value || one.endsWith(`.${value}`));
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

/** A provider's errors, whole, and without what they say of the request. */
export interface Refused {
  error: string;
  reason: string;
}

export function refusedWith(errors: Diagnostic[]): Refused {
  const reasons = errors.flatMap((error) => splitDiagnostic(error, () => false).map(({ text }) => text));
  return { error: withPlaceholder(formatDiagnostics(errors)), reason: reasons.join("; ") };
}
