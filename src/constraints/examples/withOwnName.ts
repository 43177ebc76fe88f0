import { UNIQUE } from "../../config/unique.ts";
import { joinParts, partsOf } from "../../config/variables.ts";
import { isInputObject, type Input, type InputObject } from "../../values/Input.ts";
import { isNumber } from "../../values/Value.ts";
import { numberText } from "../../values/numbers.ts";
import { parseDocument, printDocument } from "../documents.ts";
import { DOCUMENT_NAMES } from "../ownership/Key.ts";
import { filledIn, getAt, setAt, type Filled } from "../places.ts";
import { roleOf } from "../roleOf.ts";
import { needsUnique } from "../safety.ts";
import type { SchemaPart } from "../SchemaPart.ts";

/** Backends want these to be unique, whatever else names the object. */
const SECOND_NAMES = /^(slug|login|username|email|identifier)$/;
/** The name in a YAML document: at its top, or directly in its header. */
const YAML_NAME = /^(?:metadata:[ \t]*\r?\n(?=([ \t]+))(?:\1.*\r?\n)*?\1)?name:[ \t]+["']?/m;

/** The text with the placeholder in its last word that a slash sets apart. What comes before says where the object lives. */
export function withPlaceholderIn(text: string): string {
  return text.includes(UNIQUE) ? text : text.replace(/([_*.]*)([^/]*\/?)$/, `$1${UNIQUE}$2`);
}

/** A document, as text or as a dynamic value, with the placeholder in the name or ID that it gives its object. */
function namedDocument(value: Input): Input {
  const document = typeof value === "string" ? parseDocument(value) : value;
  if (!isInputObject(document))
    return typeof value === "string" && !value.includes(UNIQUE) && value.trim().includes("\n")
      ? value.replace(YAML_NAME, `$&${UNIQUE}`)
      : value;
  const named = DOCUMENT_NAMES.reduce((result, place) => {
    const name = getAt(result, place);
    const text = isNumber(name) ? numberText(name) : name;
    return typeof text === "string" ? setAt(result, place, withPlaceholderIn(text)) : result;
  }, document);
  return named === document ? value : typeof value === "string" ? printDocument(named) : named;
}

function namedText({ part, value }: Filled): Input {
  const parts = partsOf(value);
  const last = parts.at(-1);
  if (typeof last !== "string" || last === "") return value;
  // A path or URL says where objects live, unless it is itself the object's name.
  if (parts.length === 1 && /^[/.~]|:\/\//.test(last) && !(roleOf(part).naming && part.context.backend)) return value;
  return joinParts(parts.with(-1, withPlaceholderIn(last)));
}

/**
 * An example with the placeholder in what names its own object, and as it is written otherwise. With no backend, that is
 * any file. Whether this is enough is for the guard to say.
 */
export function withOwnName(root: SchemaPart, example: InputObject): InputObject {
  const { backend, name } = root.context;
  const filled = filledIn(root, example).filter(({ part }) => part.isLeaf && !part.isPinned);
  const isName = ({ part }: Filled): boolean =>
    backend ? part.path === name || (part.isOutermost && SECOND_NAMES.test(part.snakeName)) : needsUnique(part);
  const rename = (config: InputObject, some: Filled[], named: (one: Filled) => Input): InputObject =>
    some.reduce((result, one) => setAt(result, one.place, named(one)), config);
  const named = rename(example, filled.filter(isName), namedText);
  const isNamed = filled.some((one) => one.part.path === name && namedText(one) !== one.value);
  const documents = filled.filter((one) => one.part.isOutermost && one.part.required && !isName(one));
  return backend && !isNamed ? rename(named, documents, ({ value }) => namedDocument(value)) : named;
}
