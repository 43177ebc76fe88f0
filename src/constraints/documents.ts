import { UNIQUE } from "../config/unique.ts";
import { unescapeKey } from "../values/escapeKey.ts";
import { isInputObject, mapLeaves, type Input, type InputObject } from "../values/Input.ts";
import { numberText } from "../values/numbers.ts";
import { parseJson } from "../values/parseJson.ts";
import { isNumber } from "../values/Value.ts";
import { ABOVE_DOUBLES } from "./Bounds.ts";
import { entriesOf, setAt } from "./places.ts";

// Strings that hold JSON. They are edited as documents, so that they stay valid and keep naming the same object.

const NAMING_KEY = /^(.*[_-])?(id|name|key|slug|uid|uuid|username|identifier)$|[a-z](Id|Name)$/i;

/** The object or array that a string holds, if it holds one. */
export function parseDocument(text: Input): InputObject | Input[] | undefined {
  if (typeof text !== "string" || !/^\s*(\[|\{(?!\{))/.test(text)) return undefined;
  try {
    return parseJson(text) as InputObject | Input[];
  } catch {
    return undefined;
  }
}

/** True for a key that holds a name or an ID. */
export function isNamingKey(key: unknown): boolean {
  return NAMING_KEY.test(String(key));
}

export function printDocument(input: Input, space = ""): string {
  if (isNumber(input)) return numberText(input);
  if (Array.isArray(input)) return `[${input.map((one) => printDocument(one, space)).join(`,${space}`)}]`;
  if (!isInputObject(input)) return JSON.stringify(input);
  const fields = Object.entries(input).map(
    ([key, one]) => `${JSON.stringify(unescapeKey(key))}:${space}${printDocument(one, space)}`,
  );
  return `{${space}${fields.join(`,${space}`)}${space}}`;
}

/** The document with the placeholder in front of every name and ID. */
export function withUniqueNames(document: Input): string {
  const rename = (leaf: Input, key: unknown): Input => {
    if (!isNamingKey(key) || (typeof leaf !== "string" && !isNumber(leaf))) return leaf;
    const text = isNumber(leaf) ? numberText(leaf) : leaf;
    return text.includes(UNIQUE) ? text : UNIQUE + text;
  };
  return printDocument(mapLeaves(document, (leaf, path) => rename(leaf, path.at(-1))));
}

/** Two ordinary versions of a document. They differ in the field that other attributes name with `field`. */
export function documentVersions(text: Input, field: string): string[] {
  const document = parseDocument(text);
  return isInputObject(document) ? ["x", "y"].map((value) => printDocument({ ...document, [field]: value })) : [];
}

const FIELD_EDGES: Input[] = [null, ABOVE_DOUBLES, "", [], {}, { b: [1, null] }, 0.1, "é<&>😀", false];

/** The document in other spellings, and its `changed` version with awkward fields added. */
export function documentEdges(text: Input, changed: Input = text): string[] {
  const document = parseDocument(text);
  if (!isInputObject(document)) return document ? [`${printDocument(document, " ")}\n`] : [];
  const other = parseDocument(changed) as InputObject;
  const [first, second, ...rest] = FIELD_EDGES.map((edge) => printDocument({ ...other, edge }));
  const reversed = Object.fromEntries(Object.entries({ ...document, edge: 1 }).reverse());
  const spellings = [
    `${printDocument(document, " ")}\n`,
    printDocument(reversed),
    printDocument({ ...document, edge: 1 }).replace(/1}$/, "1.0}"),
  ];
  return [first as string, second as string, ...spellings, ...rest];
}

/** The document without its spacing, and without each field in turn, names and IDs excepted. */
export function smallerDocuments(text: Input): string[] {
  const document = parseDocument(text);
  if (!document) return [];
  const keys = entriesOf(document).flatMap(([key]) => (isNamingKey(key) ? [] : [key]));
  return [printDocument(document), ...keys.map((key) => printDocument(setAt(document, [key], undefined)))];
}
