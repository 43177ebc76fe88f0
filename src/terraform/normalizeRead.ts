import { makeSet } from "../values/makeSet.ts";
import { mapObject } from "../values/mapObject.ts";
import { absentBlock, type Block, type Nested } from "../values/Schema.ts";
import { hasDynamic } from "../values/Type.ts";
import { isObject, isUnknown, unknown, type Value } from "../values/Value.ts";

/** Mends the blocks of a refresh result as core does for every provider: none is left null or wholly unknown. */
export function normalizeRead(block: Block, value: Value): Value {
  if (isUnknown(value)) return normalizeRead(block, mapObject(block.type[1], unknown));
  if (!isObject(value)) return value;
  return { ...value, ...mapObject(block.blocks, (nested, name) => normalizeBlocks(nested, value[name] ?? null)) };
}

function normalizeBlocks(nested: Nested, value: Value): Value {
  const { nesting, block } = nested;
  if (nesting === "map" || hasDynamic(block.type)) return value;
  if (value === null) return absentBlock(nested);
  if (nesting === "single" || nesting === "group") return normalizeRead(block, value);
  if (isUnknown(value)) return [normalizeRead(block, value)];
  const elements = (value as Value[]).map((element) => normalizeRead(block, element));
  return nesting === "set" && Object.keys(block.blocks).length > 0 ? makeSet(elements) : elements;
}
