import { convert, mismatch, unknownName, within, type Phase } from "./convert.ts";
import { ValueError } from "./ValueError.ts";
import { isInputObject, type Input, type InputObject } from "./Input.ts";
import { makeSet } from "./makeSet.ts";
import { mapObject } from "./mapObject.ts";
import { absentBlock, type Block, type NestedBlock } from "./Schema.ts";
import { isUnknown, unknown, type Value, type ValueObject } from "./Value.ts";

/**
 * Converts a config as users write it to the value that core would send at plan or at apply. Blocks are arrays of
 * objects; a single block may also be one object, and labelled blocks are an object of objects. Throws `ValueError`
 * for an unknown name or a wrong type. What is missing is left to `configErrors`.
 */
export function toConfig(block: Block, input: Input, phase: Exclude<Phase, "reply">): ValueObject {
  if (!isInputObject(input)) throw mismatch("an object of attributes", input);
  const types = block.type[1];
  for (const name in input) if (!(name in types)) throw unknownName(name, Object.keys(types));
  return mapObject(types, (type, name) => {
    const [given, nested] = [input[name] ?? null, block.blocks[name]];
    if (given === null) return nested ? absentBlock(nested) : null;
    return within(name, () => (nested ? toBlocks(nested, given, phase) : convert(type, given, phase)));
  });
}

function toBlocks(nested: NestedBlock, input: Input, phase: "plan" | "apply"): Value {
  if (input === null) return absentBlock(nested);
  if (isUnknown(input)) {
    const known = input.$unknown as Input;
    return phase === "plan" ? unknownBlocks(nested, known) : toBlocks(nested, known, phase);
  }
  const { nesting, block } = nested;
  if (nesting === "map") {
    if (!isInputObject(input)) throw mismatch("an object of labelled blocks", input);
    return mapObject(input, (one, key) => within({ key }, () => toConfig(block, one, phase)));
  }
  const bodies = Array.isArray(input) ? input : [input];
  const objects = bodies.map((one, index) => within(index, () => toConfig(block, one, phase)));
  if (nesting === "list") return objects;
  if (nesting === "set") return makeSet(objects);
  if (objects.length > 1) throw new ValueError(`expected at most one block, found ${objects.length}`);
  return objects[0] ?? absentBlock(nested);
}

/**
 * What core makes of a `dynamic` block whose `for_each` is unknown. A collection of blocks is unknown as a whole. A
 * single block never is: it is there, and whatever is written in it is unknown.
 */
function unknownBlocks(nested: NestedBlock, input: Input): Value {
  const { nesting, block } = nested;
  if (nesting !== "single" && nesting !== "group") return unknown();
  const body = writtenBlocks(nested, input)[0]?.[1] ?? leastBody(block);
  return mapObject(block.type[1], (_, name) => {
    const [given, inner] = [isInputObject(body) ? body[name] : undefined, block.blocks[name]];
    if (!inner) return given === undefined ? null : unknown();
    return writtenBlocks(inner, given ?? null).length > 0 ? unknownBlocks(inner, given as Input) : absentBlock(inner);
  });
}

/** The blocks of one type that a config will have at apply: each one's label, if the mode has labels, and its body. */
export function writtenBlocks(nested: NestedBlock, input: Input): [string | undefined, Input][] {
  if (isUnknown(input)) return writtenBlocks(nested, input.$unknown as Input);
  if (input === null) return [];
  if (nested.nesting === "map") return Object.entries(input);
  return (Array.isArray(input) ? input : [input]).map((body) => [undefined, body]);
}

/** The least that core wants to see in a block, even in one that a `dynamic` block never makes. */
export function leastBody({ attributes, blocks }: Block): InputObject {
  const body: InputObject = {};
  for (const [name, { required }] of Object.entries(attributes)) if (required) body[name] = null;
  for (const [name, { block, nesting, minItems }] of Object.entries(blocks)) {
    const count = nesting === "group" && Object.keys(leastBody(block)).length > 0 ? 1 : minItems;
    if (count > 0) body[name] = Array.from({ length: count }, () => leastBody(block));
  }
  return body;
}
