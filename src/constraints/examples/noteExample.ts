import { referencesIn } from "../../config/references.ts";
import { cached } from "../../values/cached.ts";
import { equal } from "../../values/equal.ts";
import type { Input, InputObject } from "../../values/Input.ts";
import { parseDocument } from "../documents.ts";
import { distinct } from "../Facts.ts";
import { formatsIn } from "../formats.ts";
import { filledIn, getAt, isReference } from "../places.ts";
import type { SchemaPart } from "../SchemaPart.ts";

const MAX_EXAMPLES = 24;

function add({ facts }: SchemaPart, value: Input): void {
  if (facts.examples.length < MAX_EXAMPLES && !facts.examples.some((one) => equal(one, value)))
    facts.examples.push(value);
  facts.derived = {};
}

/** Makes an example's values the ordinary ones. `written` is what it said before it was given the placeholder. */
export function noteExample(root: SchemaPart, example: InputObject, written = example): void {
  for (const { part, place, value } of filledIn(root, example)) {
    if (!part.isLeaf || part.isPinned || value === null || isReference(value)) continue;
    if (parseDocument(value)) part.facts.formats = formatsIn("json");
    add(part, value);
    const before = getAt(written, place);
    if (typeof before === "string" && before !== value) part.facts.renamed.set(value, before);
  }
}

/** Makes a config's references to generated parents the values that their attributes take. No text that we make up names one. */
export function noteParents(root: SchemaPart, config: InputObject, isParent: (address: string) => boolean): void {
  for (const { part, value } of filledIn(root, config)) {
    const references = isReference(value) ? referencesIn(value) : [];
    if (references.length === 0 || !references.every(isParent)) continue;
    cached((root.context.references ??= new Map()), JSON.stringify(value), () => new Set()).add(part);
    if (part.isLeaf) setParents(part, distinct([...part.facts.examples.filter(isReference), value]));
  }
}

/** Takes away the references to parents that cannot be made. */
export function forgetParents(root: SchemaPart, isLost: (reference: Input) => boolean): void {
  for (const part of new Set([...(root.context.references?.values() ?? [])].flatMap((parts) => [...parts])))
    if (part.isLeaf)
      setParents(
        part,
        part.facts.examples.filter((one) => isReference(one) && !isLost(one)),
      );
}

function setParents({ facts }: SchemaPart, references: Input[]): void {
  facts.examples = [...references, ...facts.examples.filter((one) => !isReference(one))];
  facts.options = references.length > 0 ? references : undefined;
  facts.derived = {};
}
