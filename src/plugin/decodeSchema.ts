import { escapeKey } from "../values/escapeKey.ts";
import { mapObject } from "../values/mapObject.ts";
import { makeBlock, nestedType } from "../values/Schema.ts";
import type { Attribute, Block, Nesting, ProviderSchema, ResourceSchema } from "../values/Schema.ts";
import type { Type } from "../values/Type.ts";
import { typeFromJson } from "../values/typeJson.ts";
import { textOf } from "./wire.ts";
import type { WireAttribute, WireBlock, WireIdentitySchemas, WireProviderSchema, WireSchema } from "./wire.ts";

/** Nesting modes by their number in the protocol. */
export const NESTINGS: readonly (Nesting | undefined)[] = [undefined, "single", "list", "set", "map", "group"];

/** Builds our schema from the two schema replies. Throws if a type or a nesting mode is malformed. */
export function decodeSchema(reply: WireProviderSchema, identities: WireIdentitySchemas): ProviderSchema {
  // Large providers repeat a few types hundreds of thousands of times.
  const types = new Map<string, Type>();
  const decodeType = (bytes: Uint8Array): Type => {
    const json = textOf(bytes);
    if (!types.has(json)) types.set(json, typeFromJson(JSON.parse(json)));
    return types.get(json) as Type;
  };

  const decodeAttribute = (wire: WireAttribute): Attribute => {
    const inner = wire.nested_type;
    if (Boolean(inner) === wire.type.length > 0)
      throw new Error(`${wire.name} needs either a type or nested attributes`);
    const nested = inner ? { nesting: nestingOf(inner.nesting, wire.name), block: decodeBlock(inner) } : undefined;
    const { required, optional, computed, sensitive, deprecated, description } = wire;
    const type = nested ? nestedType(nested) : decodeType(wire.type);
    return {
      type,
      nested,
      required,
      optional,
      computed,
      sensitive,
      writeOnly: wire.write_only,
      deprecated,
      description,
    };
  };

  const decoded = new Map<unknown, Block>();
  const decodeBlock = (wire: WireBlock | null | undefined): Block => {
    if (decoded.has(wire)) return decoded.get(wire) as Block;
    const attributes: Block["attributes"] = {};
    const blocks: Block["blocks"] = {};
    for (const attribute of wire?.attributes ?? []) attributes[escapeKey(attribute.name)] = decodeAttribute(attribute);
    for (const { type_name, block, nesting, min_items, max_items } of wire?.block_types ?? []) {
      blocks[escapeKey(type_name)] = {
        nesting: nestingOf(nesting, type_name),
        block: decodeBlock(block),
        minItems: Number(min_items),
        maxItems: Number(max_items),
      };
    }
    return decoded.set(wire, makeBlock(attributes, blocks)).get(wire) as Block;
  };

  const decodeResource = (wire: WireSchema): ResourceSchema => ({
    version: Number(wire.version),
    block: decodeBlock(wire.block),
  });

  if (!reply.provider) throw new Error("it has no provider schema");
  const resources = mapObject(reply.resource_schemas, decodeResource);
  for (const [name, { version, identity_attributes }] of Object.entries(identities.identity_schemas ?? {})) {
    const attributes = Object.fromEntries(
      identity_attributes.map((one) => [escapeKey(one.name), decodeType(one.type)]),
    );
    const resource = resources[name];
    if (resource) resource.identity = { version: Number(version), type: ["object", attributes] };
  }
  return {
    provider: decodeBlock(reply.provider.block),
    providerMeta: reply.provider_meta?.block ? decodeBlock(reply.provider_meta.block) : undefined,
    resources,
    dataSources: mapObject(reply.data_source_schemas, decodeResource),
    planDestroy: reply.server_capabilities?.plan_destroy ?? false,
    schemaOptional: reply.server_capabilities?.get_provider_schema_optional ?? false,
  };
}

function nestingOf(mode: number, name: string): Nesting {
  const nesting = NESTINGS[mode];
  if (!nesting) throw new Error(`${name} has the unknown nesting mode ${mode}`);
  return nesting;
}
