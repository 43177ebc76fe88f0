import { isNamingKey, parseDocument } from "../../constraints/documents.ts";
import { mayRefer } from "../../constraints/literals.ts";
import { roleOf, singular } from "../../constraints/roleOf.ts";
import type { SchemaPart } from "../../constraints/SchemaPart.ts";
import { durationMs } from "../../values/durationMs.ts";
import { isInputObject, type Input } from "../../values/Input.ts";
import type { Usages } from "./Usages.ts";

const SAYS_NAME = /\b(names?|ids?|identifiers?|paths?|existing|mount(ed)?)\b/i;
/** Words that are run together with others, as in `groupname` and `binddn`. */
const FUSED_NAME = /(name|alias|aliase|login|dn)s?$/;
/** A wildcard, an email address, a UUID, an ARN or the like, or a distinguished name. */
const LOOKS_NAMING = /^\.?\*$|^[^\s@]+@[\w-]+\.|^[\da-f]{8}-[\da-f]{4}-|^[a-z]rn:|^(cn|uid|ou)=/i;

function isNamedDocument(value: Input): boolean {
  const document = parseDocument(value);
  return isInputObject(document) && Object.keys(document).some(isNamingKey);
}

/** True unless a value here can be taken to name no object. */
export function mayNameObject(part: SchemaPart, value: Input, usages: Usages): boolean {
  const { descriptive, named } = roleOf(part);
  if (typeof value !== "string" || named?.id === "version") return false;
  if (LOOKS_NAMING.test(value) || isNamedDocument(value)) return true;
  if (descriptive || durationMs(value) !== undefined || /^(true|false)$/.test(value)) return false;
  return (
    mayRefer(part, value) ||
    FUSED_NAME.test(part.snakeName) ||
    SAYS_NAME.test(part.traits.description ?? "") ||
    usages.names.has(value) ||
    usages.typesCalled(singular(part.snakeName).replace(/.*_/, ""), "").length > 0 ||
    usages.of(part).some(({ isReference }) => isReference)
  );
}
