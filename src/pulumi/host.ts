import { errorDiagnostic, RETURNED } from "../provider/Reply.ts";
import type { Violation } from "../rules/Fault.ts";
import { unescapeKey } from "../values/escapeKey.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";
import { isObject, type ValueObject } from "../values/Value.ts";
import { ARGUMENTS, type DynamicMethod, type DynamicReply, type DynamicRequest } from "./DynamicCall.ts";
import type { DynamicProvider } from "./DynamicProvider.ts";
import { fromStruct, PROVIDER_KEY, toStruct } from "./struct.ts";

export type Host = (method: DynamicMethod, request: DynamicRequest) => Promise<DynamicReply>;

type Data = Record<string, unknown>;

/** The runtime's own words for a mistake in code, as opposed to an error that somebody meant to throw. */
const MISTAKE =
  /^Cannot (read|set|convert|destructure|use|access|assign)|is not (a function|iterable|a constructor|defined)|^Maximum call stack/;

/** Makes a property of `target` show the present state of the provider's own data, for the mutation watch. */
function mirror(target: object, key: string, read: () => unknown): void {
  Object.defineProperty(target, key, { enumerable: true, get: () => fromStruct(read()) });
}

function failure(error: unknown): DynamicReply {
  const { id, properties, stack, name } = Object(error) as Data;
  const message =
    typeof (error as Data | null)?.message === "string" ? String((error as Data).message) : messageOf(error);
  const crash = /^(Type|Reference|Range)Error$/.test(String(name)) && MISTAKE.test(message);
  const outputs = fromStruct(properties ?? {});
  return {
    diagnostics: [errorDiagnostic(message)],
    error: { kind: crash ? "crash" : "thrown", message, trace: typeof stack === "string" ? stack : undefined },
    ...(typeof id === "string" && id !== "" && { id, outputs: isObject(outputs) ? outputs : {} }),
  };
}

function toReply(method: DynamicMethod, returned: unknown, news: unknown): Partial<DynamicReply> {
  if (method === "delete") return {};
  const invalid: Violation[] = [];
  const refuse = (message: string): void => void invalid.push({ path: [], message });
  const properties = (data: unknown): ValueObject => {
    const value = fromStruct(data || {}, invalid);
    return isObject(value) ? value : (refuse("inputs and outputs must be objects"), {});
  };
  if ((returned === undefined || returned === null) && method !== "update") refuse("it must resolve to an object");
  const result = Object(returned) as Data;
  if (method === "check") {
    const failures = Array.isArray(result.failures) ? (result.failures as Data[]) : [];
    const reasons = failures.map((one) => [one.property, one.reason].filter(Boolean).join(": "));
    return {
      inputs: properties(result.inputs || news),
      diagnostics: reasons.map((reason) => errorDiagnostic(reason)),
      invalid,
    };
  }
  if (method === "diff") {
    const changes = typeof result.changes === "boolean" ? result.changes : undefined;
    const replaces = Array.isArray(result.replaces) ? result.replaces.map(String) : [];
    return { changes, replaces, deleteBeforeReplace: Boolean(result.deleteBeforeReplace), invalid };
  }

  const data = (method === "read" ? result.props : result.outs) as Data | undefined;
  const id = method === "update" || result.id === undefined || result.id === null ? "" : String(result.id);
  if (id !== "" && typeof result.id !== "string") refuse(`the ID must be a string, and is a ${typeof result.id}`);
  if (id === "" && method === "create" && invalid.length === 0) refuse("the ID is missing or empty");
  const outputs = properties(data);
  const watched = {};
  for (const key in outputs) mirror(watched, key, () => data?.[unescapeKey(key)]);
  const inputs = method === "read" && result.inputs ? properties(result.inputs) : undefined;
  return Object.assign({ id, outputs, inputs, invalid }, { [RETURNED]: watched });
}

/** Calls a provider as Pulumi's host process does: configured once, with fresh arguments and defaults for what it lacks. */
export function host(provider: DynamicProvider, settings: Record<string, string | undefined>): Host {
  const get = (key: string): string | undefined => (Object.hasOwn(settings, key) ? settings[key] : undefined);
  const require = (key: string): string => {
    if (get(key) === undefined) throw new Error(`it requires the key "${key}"; give that in the config option`);
    return get(key) as string;
  };
  const configure = async (): Promise<void> => {
    try {
      await provider.configure?.({ config: { get, require } });
    } catch (error) {
      throw new UsageError(`the provider's configure failed: ${messageOf(error)}`);
    }
  };
  let configured: Promise<void> | undefined;

  return async (method, request) => {
    await (configured ??= configure());
    const run = provider[method] as ((...parameters: unknown[]) => unknown) | undefined;
    if (!run) {
      const outputs = method === "read" ? request.props : {};
      return { diagnostics: [], absent: true, id: request.id, outputs };
    }
    const parameters = ARGUMENTS[method].map((name) => {
      if (name === "id") return request.id;
      const data = toStruct(request[name] ?? {}) as Data;
      // A new resource has no old inputs at all.
      if (request[name]) data[PROVIDER_KEY] = "(serialized provider)";
      if (request[name]) mirror(request, name, () => data);
      return data;
    });
    try {
      return { diagnostics: [], ...toReply(method, await run.apply(provider, parameters), parameters[1]) };
    } catch (error) {
      return failure(error);
    }
  };
}
