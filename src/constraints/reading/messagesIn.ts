import { isInputObject, type Input } from "../../values/Input.ts";
import { parseDocument } from "../documents.ts";
import { entriesOf } from "../places.ts";

const MESSAGE_KEY = /^(error_?)?(message|msg|detail|description)s?$|^errors?$/i;
const FIELD_KEY = /^(field|param|parameter|attribute|property)$/i;
const MAX_DEPTH = 6;

function collect(body: Input, isMessage: boolean, depth: number): string[] {
  if (typeof body === "string") return isMessage ? [body] : [];
  if (depth > MAX_DEPTH) return [];
  const entries = entriesOf(body);
  const field = entries.find(([key, one]) => FIELD_KEY.test(String(key)) && typeof one === "string")?.[1];
  const messages = entries.flatMap(([key, one]) => {
    // Below a key such as `errors`, a list under any other key has the faults of the field of that name.
    const isKeyed = isMessage && isInputObject(body) && Array.isArray(one) && !MESSAGE_KEY.test(String(key));
    const found = collect(one, isKeyed || (Array.isArray(body) ? isMessage : MESSAGE_KEY.test(String(key))), depth + 1);
    return isKeyed ? found.map((message) => `"${key}": ${message}`) : found;
  });
  return field === undefined ? messages : messages.map((message) => `"${String(field)}": ${message}`);
}

/** Each message in the JSON body that a text ends with, after the words before that body. Otherwise the text. */
export function messagesIn(text: string): string[] {
  const start = Math.max(0, text.search(/\{\s*"/));
  const messages = collect(parseDocument(text.slice(start)) ?? null, false, 0);
  return messages.length > 0 ? messages.map((message) => text.slice(0, start) + message) : [text];
}
