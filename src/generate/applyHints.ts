import { UNIQUE } from "../config/unique.ts";
import { convert, mismatch, unknownName, within } from "../values/convert.ts";
import { inputKey } from "../values/escapeKey.ts";
import { isInputObject, markerOf, toInput, type Input, type InputObject } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import { formatPath } from "../values/Path.ts";
import { UsageError } from "../values/UsageError.ts";
import { ValueError } from "../values/ValueError.ts";
import { parseDocument, withUniqueNames } from "./documents.ts";
import { formatsIn } from "./formats.ts";
import type { Hints } from "./Generator.ts";
import { filledIn, isReference, known, setAt } from "./places.ts";
import { hasFormat, roleOf } from "./roleOf.ts";
import { isIdentifying, isRequired, needsUnique } from "./safety.ts";
import type { Slot } from "./Slot.ts";
import { tameValue } from "./tameValue.ts";
import { isArbitrary, UserArbitrary } from "./UserArbitrary.ts";

/** Checks a user's value against a slot, and writes it as generated values are written. Throws `ValueError`. */
function fit(slot: Slot, given: Input): Input {
  const input = known(given);
  if (input === null || isReference(input) || slot.kind === "dynamic") return input;
  if (slot.isLeaf) return convert(slot.kind as "string" | "number" | "bool", input, "apply") as Input;
  if (markerOf(input) === "$type") return fit(slot, (input as InputObject).$value ?? null);
  if (slot.kind === "object" || slot.kind === "map") {
    if (!isInputObject(input)) throw mismatch(slot.kind === "map" ? "a map" : "an object", input);
    const members = mapObject(input, (value, key) => {
      const member = slot.member(key);
      if (!member)
        throw unknownName(
          key,
          slot.members.map(({ name }) => name),
        );
      return within(slot.kind === "map" ? { key } : key, () => fit(member, value));
    });
    return slot.kind === "map"
      ? members
      : Object.fromEntries(Object.entries(members).filter(([, one]) => one !== null));
  }
  const elements = slot.traits.block && isInputObject(input) ? [input] : input;
  if (!Array.isArray(elements)) throw mismatch(`a ${slot.kind}`, input);
  if (slot.kind === "tuple" && elements.length !== slot.members.length) {
    throw new ValueError(`expected ${slot.members.length} elements, found ${elements.length}`);
  }
  return elements.map((element, index) => within(index, () => fit(slot.member(index) as Slot, element)));
}

function fitOrExplain(slot: Slot, data: unknown, what: string): Input {
  try {
    return fit(slot, toInput(data));
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    const where = error.path.length > 0 ? ` at ${formatPath(error.path)}` : "";
    throw new UsageError(`${what} does not fit the schema${where}: ${error.problem}`);
  }
}

function slotAt(root: Slot, path: string, type: string): Slot {
  let slot = root;
  for (const name of path.split(".")) {
    const field = slot.fieldNamed(inputKey(name));
    if (!field) {
      while (slot.isCollection) slot = slot.element;
      const names = slot.kind === "object" ? slot.members.map((member) => member.path).join(", ") : "";
      const help = names ? `it has ${names}` : `${slot.path || "it"} has no attributes`;
      throw new UsageError(`the path "${path}" matches nothing that a config of ${type} can set; ${help}`);
    }
    slot = field;
  }
  return slot;
}

/** An example's string as it may be used: with the placeholder, if it names an object in a backend. */
function secure(slot: Slot, text: string): string {
  const document = parseDocument(text);
  if (document) slot.facts.formats = formatsIn("json");
  if (!needsUnique(slot) || !isIdentifying(slot) || text.includes(UNIQUE)) return text;
  if (document) return withUniqueNames(document);
  if (!/^[/.~]|:\/\//.test(text)) return UNIQUE + text;
  // A path or URL says where objects live, unless it is itself the object's name.
  return roleOf(slot).naming && slot.setting.backend ? text.replace(/[^/]*\/?$/, (last) => UNIQUE + last) : text;
}

/** The example with the user's fixed values in it, and whatever required values it leaves out. */
function complete(slot: Slot, value: Input): Input {
  if (slot.isLeaf || value === null || isReference(value)) return value;
  if (Array.isArray(value)) return value.map((one, index) => complete(slot.member(index) as Slot, one));
  const object = mapObject(value as InputObject, (one, key) => complete(slot.member(key) as Slot, one));
  if (slot.kind === "map") return object;
  for (const member of slot.members) {
    if (!member.isPinned && (!isRequired(member) || member.key in object)) continue;
    if (member.arbitrary && member.key in object) continue;
    const filled = tameValue(member) ?? null;
    if (filled === null) delete object[member.key];
    else object[member.key] = filled;
  }
  return object;
}

/** Puts the user's values on their slots, and returns the examples as they may be run. Throws `UsageError`. */
export function applyHints(root: Slot, { values = {}, examples = [] }: Hints, type: string): InputObject[] {
  for (const [path, hint] of Object.entries(values)) {
    if (hint === undefined) continue;
    const slot = slotAt(root, path, type);
    const convertHint = (data: unknown): Input => fitOrExplain(slot, data, `the value for ${path} of ${type}`);
    if (isArbitrary(hint)) slot.arbitrary = new UserArbitrary(hint, convertHint);
    else slot.fixed = convertHint(hint);
    if (slot.fixed === null && slot.required)
      throw new UsageError(`${path} of ${type} is required, so it cannot be null`);
    slot.required = slot.fixed !== null;
  }
  const secured = examples.map((data, index) => {
    let example = fitOrExplain(root, data ?? [], `example ${index + 1} of ${type}`) as InputObject;
    for (const { slot, place, value } of filledIn(root, example)) {
      // With a word left out or moved, the user's command could do something else altogether.
      if (slot.isField && !slot.isPinned && !slot.traits.block && hasFormat(slot, "command")) slot.fixed = value;
      if (!slot.isLeaf || slot.isPinned || value === null || isReference(value)) continue;
      const usable = typeof value === "string" ? secure(slot, value) : value;
      slot.facts.examples.push(usable);
      if (usable !== value) slot.facts.renamed.set(usable, value);
      example = setAt(example, place, usable);
    }
    return example;
  });
  return secured.map((example) => complete(root, example) as InputObject);
}
