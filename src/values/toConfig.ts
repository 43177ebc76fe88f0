import { convert, mismatch, unknownName, ValueError, within, type Phase } from "./convert.ts";
import { isInputObject, type Input } from "./Input.ts";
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
  if (isUnknown(input)) return phase === "plan" ? unknown() : toBlocks(nested, input.$unknown as Input, phase);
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
