import { defineBlock } from "../provider/defineBlock.ts";
import { stepKey, type Path } from "../values/Path.ts";
import { schemaOf, type Block } from "../values/Schema.ts";
import { memberType, type Type } from "../values/Type.ts";
import type { Node } from "./Graph.ts";

const VALUE = defineBlock({ attributes: { value: { type: "dynamic", optional: true } } });

/** The schema of a node's config and values. Its provider must be bound. */
export function blockOf({ provider, type }: Node): Block {
  return provider ? schemaOf(provider.schema, type)!.block : VALUE;
}

/** The type at a path, or undefined if no value of the block can have that path. */
export function typeAt(block: Block, path: Path): Type | undefined {
  let type: Type | undefined = block.type;
  for (const key of path.map(stepKey)) {
    if (type === undefined || type === "dynamic") break;
    const keyed: boolean = type[0] === "map" || type[0] === "object";
    type = keyed === (typeof key === "string") ? memberType(type, key) : undefined;
  }
  return type;
}
