import { convert } from "../values/convert.ts";
import { bareType, isDataSource, schemaOf, type ProviderSchema } from "../values/Schema.ts";
import { fromStateJson, parseStateJson } from "../values/stateJson.ts";
import { messageOf } from "../values/UsageError.ts";
import type { Value } from "../values/Value.ts";
import { defaultPlan } from "./defaultPlan.ts";
import type { ProviderCalls } from "./METHODS.ts";
import type { ProviderDefinition, ResourceDefinition } from "./ProviderDefinition.ts";
import { ProviderFailure } from "./ProviderFailure.ts";
import { Rejection } from "./Rejection.ts";
import { errorDiagnostic, RETURNED, type Reply, type Target } from "./Reply.ts";

const NOTHING_CARRIED = { private: "", identity: null };

/** What user code returned, or the partial state and the diagnostic of its `Rejection`. */
interface UserReply extends Reply {
  [RETURNED]: unknown;
}

async function attempt(run: () => unknown): Promise<UserReply> {
  try {
    return { [RETURNED]: await run(), diagnostics: [] };
  } catch (error) {
    if (!(error instanceof Rejection)) throw new ProviderFailure("crash", String(error), (error as Error)?.stack);
    return { [RETURNED]: error.state, diagnostics: [errorDiagnostic(error.message, error.path)] };
  }
}

function unsupported(what: string): never {
  throw new Rejection(`This resource does not support ${what}`);
}

/** Puts a definition behind the provider interface. User code gets the request's own objects. */
export function inProcessCalls(definition: ProviderDefinition, schema: ProviderSchema): ProviderCalls {
  const resource = ({ type }: Target): ResourceDefinition => definition.resources?.[type] as ResourceDefinition;

  function decode({ type }: Target, returned: unknown): Value {
    try {
      return convert(schemaOf(schema, type)!.block.type, returned, "reply");
    } catch (error) {
      throw new ProviderFailure("garbage", messageOf(error));
    }
  }

  async function stateFrom(target: Target, run: () => unknown): Promise<UserReply & { state: Value }> {
    const result = await attempt(run);
    return { ...result, state: decode(target, result[RETURNED]) };
  }

  return {
    validateProvider: async () => ({ diagnostics: [] }),
    configure: ({ config }) => attempt(async () => void (await definition.configure?.(config))),
    validate({ type, config }) {
      const definitions = isDataSource(type) ? definition.dataSources : definition.resources;
      return attempt(async () => void (await definitions?.[bareType(type)]?.validate?.(config)));
    },
    async diff(request) {
      const { prior, config } = request;
      const { planned, requiresReplace } = defaultPlan(
        resource(request),
        schemaOf(schema, request.type)!.block,
        request,
      );
      const result = await attempt(async () => {
        const adjusted = await resource(request).plan?.({ prior, config, planned });
        for (const path of adjusted?.requiresReplace ?? [])
          requiresReplace.push(typeof path === "string" ? [path] : path);
        return adjusted?.planned ?? planned;
      });
      return {
        ...result,
        ...NOTHING_CARRIED,
        planned: decode(request, result[RETURNED]),
        requiresReplace,
        legacy: false,
      };
    },
    async apply(request) {
      const { prior, planned, config } = request;
      const handlers = resource(request);
      const result = await stateFrom(request, async () => {
        if (planned === null) return void (await handlers.delete?.({ state: prior }));
        if (prior === null) return handlers.create({ config, planned });
        return handlers.update ? handlers.update({ prior, config, planned }) : unsupported("update");
      });
      return { ...result, ...NOTHING_CARRIED, legacy: false };
    },
    async refresh(request) {
      const { state } = request;
      const handlers = resource(request);
      return {
        ...(await stateFrom(request, () => (handlers.read ? handlers.read({ state }) : state))),
        ...NOTHING_CARRIED,
      };
    },
    upgrade: (request) =>
      stateFrom(request, () => {
        const { version, block } = schemaOf(schema, request.type)!;
        if (request.version === version) return fromStateJson(block.type, request.json);
        const state = parseStateJson(request.json) as Record<string, unknown>;
        const handlers = resource(request);
        return (
          handlers.upgrade?.({ version: request.version, state }) ?? unsupported(`state version ${request.version}`)
        );
      }),
    upgradeIdentity: async () => ({ diagnostics: [], identity: null }),
    async import(request) {
      const handlers = resource(request);
      const { state, ...result } = await stateFrom(
        request,
        () => handlers.import?.({ id: request.id }) ?? unsupported("import"),
      );
      return { ...result, objects: state === null ? [] : [{ type: request.type, state, ...NOTHING_CARRIED }] };
    },
    read: (request) =>
      stateFrom(request, () => definition.dataSources?.[bareType(request.type)]?.read({ config: request.config })),
  };
}
