import { UNIQUE } from "../config/unique.ts";
import { parseDocument, withUniqueNames } from "../constraints/documents.ts";
import { formatsIn } from "../constraints/formats.ts";
import { ordinaryValue } from "../constraints/ordinaryValue.ts";
import { filledIn, isReference, known, setAt } from "../constraints/places.ts";
import { hasFormat, roleOf } from "../constraints/roleOf.ts";
import { isIdentifying, isRequired, needsUnique } from "../constraints/safety.ts";
import type { Sampler } from "../constraints/sampler.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { isArbitrary, UserArbitrary } from "../constraints/UserArbitrary.ts";
import { convert, mismatch, unknownName, within } from "../values/convert.ts";
import { inputKey } from "../values/escapeKey.ts";
import { isInputObject, markerOf, toInput, type Input, type InputObject } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import { formatPath } from "../values/Path.ts";
import { UsageError } from "../values/UsageError.ts";
import { ValueError } from "../values/ValueError.ts";
import type { GeneratorOptions } from "./Generator.ts";

/** Checks a user's value against a part, and writes it as generated values are written. Throws `ValueError`. */
function fit(part: SchemaPart, given: Input): Input {
  const input = known(given);
  if (input === null || isReference(input) || part.kind === "dynamic") return input;
  if (part.isLeaf) return convert(part.kind as "string" | "number" | "bool", input, "apply") as Input;
  if (markerOf(input) === "$type") return fit(part, (input as InputObject).$value ?? null);
  if (part.kind === "object" || part.kind === "map") {
    if (!isInputObject(input)) throw mismatch(part.kind === "map" ? "a map" : "an object", input);
    const members = mapObject(input, (value, key) => {
      const member = part.member(key);
      if (!member)
        throw unknownName(
          key,
          part.members.map(({ name }) => name),
        );
      return within(part.kind === "map" ? { key } : key, () => fit(member, value));
    });
    return part.kind === "map"
      ? members
      : Object.fromEntries(Object.entries(members).filter(([, one]) => one !== null));
  }
  const elements = part.traits.block && isInputObject(input) ? [input] : input;
  if (!Array.isArray(elements)) throw mismatch(`a ${part.kind}`, input);
  if (part.kind === "tuple" && elements.length !== part.members.length) {
    throw new ValueError(`expected ${part.members.length} elements, found ${elements.length}`);
  }
  return elements.map((element, index) => within(index, () => fit(part.member(index) as SchemaPart, element)));
}

function fitOrExplain(part: SchemaPart, data: unknown, what: string): Input {
  try {
    return fit(part, toInput(data));
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    const where = error.path.length > 0 ? ` at ${formatPath(error.path)}` : "";
    throw new UsageError(`${what} does not fit the schema${where}: ${error.problem}`);
  }
}

function partAt(root: SchemaPart, path: string, type: string): SchemaPart {
  let part = root;
  for (const name of path.split(".")) {
    const field = part.fieldNamed(inputKey(name));
    if (!field) {
      while (part.isCollection) part = part.element;
      const names = part.kind === "object" ? part.members.map((member) => member.path).join(", ") : "";
      const help = names ? `it has ${names}` : `${part.path || "it"} has no attributes`;
      throw new UsageError(`the path "${path}" matches nothing that a config of ${type} can set; ${help}`);
    }
    part = field;
  }
  return part;
}

/** An example's string as it may be used: with the placeholder, if it names an object in a backend. */
function secure(part: SchemaPart, text: string): string {
  const document = parseDocument(text);
  if (document) part.facts.formats = formatsIn("json");
  if (!needsUnique(part) || !isIdentifying(part) || text.includes(UNIQUE)) return text;
  if (document) return withUniqueNames(document);
  if (!/^[/.~]|:\/\//.test(text)) return UNIQUE + text;
  // A path or URL says where objects live, unless it is itself the object's name.
  return roleOf(part).naming && part.context.backend ? text.replace(/[^/]*\/?$/, (last) => UNIQUE + last) : text;
}

/** The example with the user's fixed values in it, and whatever required values it leaves out. */
function complete(part: SchemaPart, value: Input): Input {
  if (part.isLeaf || value === null || isReference(value)) return value;
  if (Array.isArray(value)) return value.map((one, index) => complete(part.member(index) as SchemaPart, one));
  const object = mapObject(value as InputObject, (one, key) => complete(part.member(key) as SchemaPart, one));
  if (part.kind === "map") return object;
  for (const member of part.members) {
    if (!member.isPinned && (!isRequired(member) || member.key in object)) continue;
    if (member.arbitrary && member.key in object) continue;
    const filled = ordinaryValue(member) ?? null;
    if (filled === null) delete object[member.key];
    else object[member.key] = filled;
  }
  return object;
}

/**
 * Puts the user's values on their parts, and returns the examples as they may be run. With none, the smallest config
 * stands in. It lacks whatever has no safe value, so that validation says what that is. Throws `UsageError`.
 */
export function applyHints(root: SchemaPart, { hints, type }: GeneratorOptions, sample: Sampler): InputObject[] {
  const { values = {}, examples = [] } = hints;
  for (const [path, hint] of Object.entries(values)) {
    if (hint === undefined) continue;
    const part = partAt(root, path, type);
    const convertHint = (data: unknown): Input => fitOrExplain(part, data, `the value for ${path} of ${type}`);
    if (isArbitrary(hint)) part.arbitrary = new UserArbitrary(hint, convertHint, sample);
    else part.fixed = convertHint(hint);
    if (part.fixed === null && part.required)
      throw new UsageError(`${path} of ${type} is required, so it cannot be null`);
    part.required = part.fixed !== null;
  }
  const secured = examples.map((data, index) => {
    let example = fitOrExplain(root, data ?? [], `example ${index + 1} of ${type}`) as InputObject;
    for (const { part, place, value } of filledIn(root, example)) {
      // With a word left out or moved, the user's command could do something else altogether.
      if (part.isField && !part.isPinned && !part.traits.block && hasFormat(part, "command")) part.fixed = value;
      if (!part.isLeaf || part.isPinned || value === null || isReference(value)) continue;
      const usable = typeof value === "string" ? secure(part, value) : value;
      part.facts.examples.push(usable);
      if (usable !== value) part.facts.renamed.set(usable, value);
      example = setAt(example, place, usable);
    }
    return example;
  });
  return (secured.length > 0 ? secured : [{}]).map((example) => complete(root, example) as InputObject);
}
