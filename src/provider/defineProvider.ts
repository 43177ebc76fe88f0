import { mapObject } from "../values/mapObject.ts";
import type { ProviderSchema, ResourceSchema } from "../values/Schema.ts";
import { defineBlock } from "./defineBlock.ts";
import { inProcessCalls } from "./inProcessCalls.ts";
import type { ProviderSource } from "./Provider.ts";
import type { BlockDefinition, ProviderDefinition } from "./ProviderDefinition.ts";

type Blocks = Record<string, BlockDefinition>;

/**
 * A provider written in TypeScript, with its handlers typed by its schemas. Unlike a `plugin`, it runs in this process,
 * so changes that it makes to its arguments are found too.
 *
 * Give a function to have memory that lasts as long as one provider process would: it is called for each instance.
 *
 * @example
 * defineProvider({
 *   resources: {
 *     note: {
 *       schema: { attributes: { id: { type: "string", computed: true }, text: { type: "string", required: true } } },
 *       create: ({ config }) => ({ id: randomUUID(), text: config.text }),
 *     },
 *   },
 * });
 */
export function defineProvider<const R extends Blocks, const D extends Blocks, const C extends BlockDefinition>(
  definition: ProviderDefinition<R, D, C> | (() => ProviderDefinition<R, D, C>),
): ProviderSource {
  return {
    name: "the in-process provider",
    kind: "in-process",
    async start(options) {
      const own = (typeof definition === "function" ? definition() : definition) as ProviderDefinition;
      const schema = options.schema ?? defineSchema(own);
      return {
        ...inProcessCalls(own, schema),
        schema: async () => schema,
        stop: async () => own.stop?.(),
        close: async () => own.close?.(),
      };
    },
  };
}

function defineSchema({ config = {}, resources = {}, dataSources = {} }: ProviderDefinition): ProviderSchema {
  const defineResource = ({ schema, version = 0 }: { schema: BlockDefinition; version?: number }): ResourceSchema => ({
    version,
    block: defineBlock(schema),
  });
  return {
    provider: defineBlock(config),
    resources: mapObject(resources, defineResource),
    dataSources: mapObject(dataSources, defineResource),
    planDestroy: false,
    schemaOptional: true,
  };
}
