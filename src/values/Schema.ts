import { mapObject } from "./mapObject.ts";
import { hasDynamic, type ObjectType, type Type } from "./Type.ts";
import type { Value, ValueObject } from "./Value.ts";

export type Nesting = "single" | "group" | "list" | "set" | "map";

/** Objects nested in a block: a nested block type, or the inside of a nested attribute. */
export interface Nested {
  nesting: Nesting;
  block: Block;
}

export interface NestedBlock extends Nested {
  minItems: number;
  /** 0 means no limit. */
  maxItems: number;
}

export interface Attribute {
  type: Type;
  /** Set if the attribute has nested attributes. `type` is then derived from them. */
  nested?: Nested;
  required: boolean;
  optional: boolean;
  computed: boolean;
  sensitive: boolean;
  writeOnly: boolean;
  deprecated: boolean;
  description: string;
}

export interface Block {
  attributes: Record<string, Attribute>;
  blocks: Record<string, NestedBlock>;
  /** The type of the block's values. */
  type: ObjectType;
}

export interface ResourceSchema {
  version: number;
  block: Block;
  identity?: { version: number; type: ObjectType };
}

export interface ProviderSchema {
  provider: Block;
  providerMeta?: Block;
  resources: Record<string, ResourceSchema>;
  dataSources: Record<string, ResourceSchema>;
  /** The provider wants a plan call before a destroy. */
  planDestroy: boolean;
  /** A new process works without being asked for its schema first. */
  schemaOptional: boolean;
}

/** The type of a nested attribute. */
export function nestedType({ nesting, block }: Nested): Type {
  return nesting === "single" || nesting === "group" ? block.type : [nesting, block.type];
}

function nestedBlockType(nested: NestedBlock): Type {
  const { nesting, block } = nested;
  return (nesting === "list" || nesting === "map") && hasDynamic(block.type)
    ? [nesting, block.type, "loose"]
    : nestedType(nested);
}

export function makeBlock(attributes: Block["attributes"], blocks: Block["blocks"] = {}): Block {
  const types = { ...mapObject(attributes, ({ type }) => type), ...mapObject(blocks, nestedBlockType) };
  return { attributes, blocks, type: ["object", types] };
}

/** What is nested under a name, whether as a block or as nested attributes. */
export function nestedAt(block: Block, name: string): Nested | undefined {
  return block.blocks[name] ?? block.attributes[name]?.nested;
}

/** The value of a block type that the config leaves out. */
export function absentBlock({ nesting, block }: Nested): Value {
  if (nesting === "single") return null;
  return nesting === "group" ? emptyObject(block) : nesting === "map" ? {} : [];
}

/** The value of a block with nothing in it. */
function emptyObject(block: Block): ValueObject {
  return { ...mapObject(block.attributes, () => null), ...mapObject(block.blocks, absentBlock) };
}

const DATA = "data.";

/** Data sources are named as in an address: `data.` and their type. */
export function isDataSource(name: string): boolean {
  return name.startsWith(DATA);
}

/** The type as the provider knows it, without any `data.`. */
export function bareType(name: string): string {
  return isDataSource(name) ? name.slice(DATA.length) : name;
}

/** The schema of a resource type or, for `data.TYPE`, of a data source. */
export function schemaOf(schema: ProviderSchema, name: string): ResourceSchema | undefined {
  const schemas = isDataSource(name) ? schema.dataSources : schema.resources;
  return Object.hasOwn(schemas, bareType(name)) ? schemas[bareType(name)] : undefined;
}

/** Every resource type, then every data source, each sorted. */
export function typeNames(schema: ProviderSchema): string[] {
  const dataSources = Object.keys(schema.dataSources).map((type) => DATA + type);
  return [...Object.keys(schema.resources).sort(), ...dataSources.sort()];
}
