import { forwardCalls, invoke } from "../provider/forwardCalls.ts";
import type { Provider } from "../provider/Provider.ts";
import type { ProviderSchema } from "../values/Schema.ts";
import { CallRecord } from "./CallRecord.ts";
import { pairOf, providerCall, type Pair } from "./Pair.ts";

/** A provider and its replay twin. With the `schema`, the paths in errors tell map keys and sets apart. */
export function providerPair(provider: Provider, schema?: ProviderSchema): Pair<Provider> {
  const record = new CallRecord(provider.isolated);
  const real: Provider = {
    ...forwardCalls((method, request) =>
      record.real(providerCall(method, request, schema), request, (own) => invoke(provider, method, own)),
    ),
    schema: () => provider.schema(),
    stop: () => provider.stop(),
    close: () => provider.close(),
  };
  const shadow: Provider = {
    ...forwardCalls((method, request) => record.replay(providerCall(method, request, schema), request)),
    schema: real.schema,
    // The replay twin has no process of its own to stop or close.
    stop: async () => {},
    close: async () => {},
  };
  return pairOf(record, real, shadow);
}
