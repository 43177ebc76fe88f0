import type { Provider, ProviderSource } from "../provider/Provider.ts";
import { makeBlock, type ProviderSchema } from "../values/Schema.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";
import { ARGUMENTS, type DynamicMethod, type DynamicReply, type DynamicRequest } from "./DynamicCall.ts";
import type { DynamicProvider } from "./DynamicProvider.ts";
import { host, type Host } from "./host.ts";

export type DynamicFactory<Inputs = object> = DynamicProvider<Inputs> | (() => DynamicProvider<Inputs>);

export function isDynamicProvider(given: unknown): given is DynamicProvider {
  return typeof (given as Partial<DynamicProvider> | null)?.create === "function";
}

const NO_SCHEMA: ProviderSchema = {
  provider: makeBlock({}),
  resources: {},
  dataSources: {},
  planDestroy: false,
  schemaOptional: true,
};

function make(factory: () => DynamicProvider): DynamicProvider {
  try {
    const made = factory();
    if (isDynamicProvider(made)) return made;
    throw new Error("it returned something that has no create method");
  } catch (error) {
    throw new UsageError(`options: provider: ${messageOf(error)}; expected a function such as () => new Provider()`);
  }
}

/**
 * A dynamic provider as something that can be started, supervised and closed like any other, though it has Pulumi's
 * methods. A `forgetful` one has a new instance for each call, like the process of a later Pulumi command.
 */
export function dynamicSource(
  given: DynamicFactory,
  config: Record<string, string | undefined>,
  forgetful = false,
): ProviderSource {
  const only = isDynamicProvider(given) ? host(given, config) : undefined;
  const instance = (): Host => only ?? host(make(given as () => DynamicProvider), config);
  return {
    name: "the dynamic provider",
    kind: "in-process",
    // Nothing says whether it has a real backend.
    remote: true,
    async start() {
      const own = instance();
      let closed = false;
      const call = async (method: DynamicMethod, request: DynamicRequest): Promise<DynamicReply> => {
        const reply = await (forgetful ? instance() : own)(method, request);
        // A call in this process cannot be ended, so what one makes after it was given up is deleted at once.
        if (closed && method === "create" && reply.id) await own("delete", { id: reply.id, props: reply.outputs });
        return reply;
      };
      const methods = Object.keys(ARGUMENTS).map((method) => [method, call.bind(undefined, method as DynamicMethod)]);
      const lifetime = { schema: async () => NO_SCHEMA, stop: async () => {}, close: async () => void (closed = true) };
      return { ...Object.fromEntries(methods), ...lifetime } as Provider;
    },
  };
}
