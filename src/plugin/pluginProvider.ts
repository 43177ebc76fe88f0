import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { forwardCalls, type Method, type ReplyOf, type RequestOf } from "../provider/METHODS.ts";
import type { Provider } from "../provider/Provider.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { errorsIn } from "../provider/Reply.ts";
import { setAwakeTimeout } from "../provider/Stopwatch.ts";
import type { ProviderSchema } from "../values/Schema.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";
import { DISCONNECTED, MALFORMED, type StatusError } from "./Channel.ts";
import type { Connection } from "./Connection.ts";
import { decodeSchema } from "./decodeSchema.ts";
import { rpcsOf, type RpcName } from "./messages.ts";
import { decodeDiagnostic, pluginCalls } from "./pluginCalls.ts";
import type { WireIdentitySchemas, WireProviderSchema, WireReply } from "./wire.ts";

const SCHEMA_MS = 60_000;

/** A connected plugin behind the provider interface. `known` is its schema, if another process has given it. */
export function pluginProvider(name: string, connection: Connection, known?: ProviderSchema): Provider {
  const rpcs = rpcsOf(connection.version);

  async function send(rpc: RpcName, message: object): Promise<WireReply> {
    const { path, request, reply } = rpcs[rpc];
    let bytes: Buffer;
    try {
      bytes = await connection.channel.call(path, request.encode(message).finish());
    } catch (error) {
      const { code, message: detail } = error as StatusError;
      if (code === DISCONNECTED) throw await connection.postMortem();
      if (code === MALFORMED) throw new ProviderFailure("garbage", detail);
      // Core shows any status as an error of the call, and goes on with the process.
      return { diagnostics: [{ severity: 1, summary: "Plugin error", detail, attribute: null, status: code }] };
    }
    return decoding(() => reply.decode(bytes) as unknown as WireReply);
  }

  async function fetchSchema(): Promise<ProviderSchema> {
    const timer = setAwakeTimeout(() => void connection.close(), SCHEMA_MS);
    try {
      if (known) {
        if (!known.schemaOptional) await connection.channel.call(rpcs.schema.path, new Uint8Array());
        return known;
      }
      const reply = await send("schema", {});
      const errors = errorsIn(reply.diagnostics.map(decodeDiagnostic));
      if (errors.length > 0) throw new Error(formatDiagnostics(errors));
      const identities = (await send("identitySchemas", {})) as WireIdentitySchemas;
      return decodeSchema(reply as unknown as WireProviderSchema, identities);
    } catch (error) {
      const trace = error instanceof ProviderFailure ? `\n${error.trace}` : "";
      throw new UsageError(`${name} gave no usable schema: ${messageOf(error)}${trace}`.trim());
    } finally {
      clearTimeout(timer);
    }
  }

  let fetched: Promise<ProviderSchema> | undefined;
  const schema = (): Promise<ProviderSchema> => (fetched ??= fetchSchema());

  async function call<M extends Method>(method: M, request: RequestOf<M>): Promise<ReplyOf<M>> {
    const { rpc, message, read } = pluginCalls[method](await schema(), request);
    const reply = await send(rpc, message);
    const result = decoding(() => read(reply)) as ReplyOf<M>;
    result.diagnostics = reply.diagnostics.map(decodeDiagnostic);
    return result;
  }

  return {
    ...forwardCalls(call),
    schema,
    usage: connection.usage,
    close: connection.close,
    async stop() {
      const { Error: problem } = await send("stop", {});
      if (problem) throw new Error(problem);
    },
  };
}

function decoding<T>(decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    throw new ProviderFailure("garbage", messageOf(error));
  }
}
