import { convert, mismatch, unknownName, within } from "../../values/convert.ts";
import { isInputObject, markerOf, type Input, type InputObject } from "../../values/Input.ts";
import { ValueError } from "../../values/ValueError.ts";
import { isReference, known } from "../places.ts";
import type { SchemaPart } from "../SchemaPart.ts";

/**
 * Checks a value against a part, and writes it as generated values are written. What does not fit is a `ValueError`, or
 * with `lenient` is left out, as are nulls in collections.
 */
export function fit(part: SchemaPart, given: Input, lenient = false): Input {
  try {
    return fitted(part, known(given), lenient);
  } catch (error) {
    if (lenient && error instanceof ValueError) return null;
    throw error;
  }
}

function fitted(part: SchemaPart, input: Input, lenient: boolean): Input {
  if (input === null || isReference(input) || part.kind === "dynamic") return input;
  if (part.isLeaf) return convert(part.kind as "string" | "number" | "bool", input, "apply") as Input;
  if (markerOf(input) === "$type") return fit(part, (input as InputObject).$value ?? null, lenient);
  if (part.kind === "object" || part.kind === "map") return fitMembers(part, input, lenient);
  const elements = part.traits.block && isInputObject(input) ? [input] : input;
  if (!Array.isArray(elements)) throw mismatch(`a ${part.kind}`, input);
  if (part.kind === "tuple" && elements.length !== part.members.length)
    throw new ValueError(`expected ${part.members.length} elements, found ${elements.length}`);
  const all = elements.map((one, index) => within(index, () => fit(part.member(index) as SchemaPart, one, lenient)));
  if (!lenient || part.kind === "tuple" || all.length === 0) return all;
  return all.every((one) => one === null) ? null : all.filter((one) => one !== null);
}

function fitMembers(part: SchemaPart, given: Input, lenient: boolean): InputObject {
  // Docs often go on writing a nested attribute as the block that it once was.
  const input = lenient && Array.isArray(given) && given.length === 1 ? given[0]! : given;
  if (!isInputObject(input)) throw mismatch(part.kind === "map" ? "a map" : "an object", input);
  const members: InputObject = {};
  for (const [key, value] of Object.entries(input)) {
    const member = part.member(key);
    if (!member && !lenient)
      throw unknownName(
        key,
        part.members.map(({ name }) => name),
      );
    const own = member ? within(part.kind === "map" ? { key } : key, () => fit(member, value, lenient)) : null;
    if (own !== null || (part.kind === "map" && !lenient)) members[key] = own;
  }
  return members;
}
