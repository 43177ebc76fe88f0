import { unescapeKey } from "../../values/escapeKey.ts";
import { primitiveText } from "../../values/primitiveText.ts";
import type { Typed } from "../../values/Value.ts";
import { entriesOf } from "../evaluation/typed.ts";

function jsonText(text: string): string {
  const escape = (sign: string): string => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[<>&\u2028\u2029]/g, escape);
}

/** A known value as `jsonencode` writes it: keys sorted, numbers exact, and the signs of HTML escaped. */
export function toJson(typed: Typed): string {
  const { $type, $value } = typed;
  if (typeof $value === "string") return jsonText($value);
  if ($value === null || typeof $type === "string") return primitiveText($value) ?? "null";
  const members = entriesOf(typed).map(
    ([key, one]) => (typeof key === "string" ? `${jsonText(unescapeKey(key))}:` : "") + toJson(one),
  );
  return Array.isArray($value) ? `[${members.join(",")}]` : `{${members.join(",")}}`;
}
