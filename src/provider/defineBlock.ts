import { inputKey } from "../values/escapeKey.ts";
import { mapObject } from "../values/mapObject.ts";
import { makeBlock, nestedType, type Attribute, type Block } from "../values/Schema.ts";
import { typeFromJson } from "../values/typeJson.ts";
import type { AttributeDefinition, BlockDefinition } from "./ProviderDefinition.ts";

/** The schema block for a block as users define it. */
export function defineBlock({ attributes = {}, blocks = {} }: BlockDefinition): Block {
  return makeBlock(
    mapObject(attributes, defineAttribute),
    mapObject(blocks, (nested) => ({
      nesting: nested.nesting,
      block: defineBlock(nested),
      minItems: nested.minItems ?? 0,
      maxItems: nested.maxItems ?? 0,
    })),
  );
}

function defineAttribute(definition: AttributeDefinition): Attribute {
  const defaulted = definition.default !== undefined;
  const { required = false, optional = defaulted, computed = defaulted } = definition;
  const { sensitive = false, writeOnly = false, description = "" } = definition;
  const flags = { required, optional, computed, sensitive, writeOnly, description, deprecated: false };
  if ("type" in definition) return { ...flags, type: typeFromJson(definition.type, inputKey) };
  const nested = { nesting: definition.nesting, block: defineBlock(definition) };
  return { ...flags, type: nestedType(nested), nested };
}
