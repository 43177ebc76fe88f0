import { attributePath, valueAt, type Path } from "../../values/Path.ts";
import { primitiveText } from "../../values/primitiveText.ts";
import type { Block } from "../../values/Schema.ts";
import { unwrap, type Value } from "../../values/Value.ts";
import { parseDocument } from "../documents.ts";
import { snakeCase } from "../snakeCase.ts";
import { isSettable, ownBodies } from "./ownName.ts";

/** A place in an object that may be part of what identifies it. */
export interface Key {
  /** The attribute. */
  path: Path;
  /** The place in the document or dynamic value that the attribute holds, if it holds one. */
  inside?: Path;
  /** In snake case. */
  name: string;
  required: boolean;
}

/** What an object has at a key, as text. Empty if nothing. */
export function textAt(object: Value, { path, inside }: Key): string {
  const value = unwrap(valueAt(object, path) ?? null);
  const document = inside && (typeof value === "string" ? (parseDocument(value) as Value | undefined) : value);
  return primitiveText(inside ? (valueAt(document ?? null, inside) ?? null) : value) ?? "";
}

/** The keys that pass a test, which may ask the provider and so is made of one after the other. */
export async function keysWhere(keys: Key[], test: (key: Key) => Promise<boolean> | boolean): Promise<Key[]> {
  const kept: Key[] = [];
  for (const key of keys) if (await test(key)) kept.push(key);
  return kept;
}

export function formatKey({ path, inside = [] }: Key): string {
  return attributePath([...path, ...inside]);
}

/** The strings and numbers that a config can say of the object itself. */
export function attributeKeys(block: Block): Key[] {
  return ownBodies(block).flatMap(({ block: { attributes }, path }) =>
    Object.keys(attributes)
      .sort()
      .filter((name) => isSettable(name, attributes[name]))
      .map((name) => ({ path: [...path, name], name: snakeCase(name), required: attributes[name]!.required })),
  );
}

const placesOfField = (name: string): string[][] => [[name], ["metadata", name]];

/** Where a document may say what its object is called. */
export const DOCUMENT_NAMES = ["id", "name"].flatMap(placesOfField);

/** Where a required document, such as the body of a request, may have a field of one of these names. */
export function documentKeys({ attributes }: Block, names: string[]): Key[] {
  const documents = Object.entries(attributes).filter(
    ([, { required, type }]) => required && (type === "string" || type === "dynamic"),
  );
  return names.flatMap((name) =>
    documents.flatMap(([attribute]) =>
      placesOfField(name).map((inside) => ({ path: [attribute], inside, name, required: true })),
    ),
  );
}
