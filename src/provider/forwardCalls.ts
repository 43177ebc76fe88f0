import type { Method, ProviderCalls, ReplyOf, RequestOf } from "./Provider.ts";

export const METHODS: readonly Method[] = [
  "validateProvider",
  "configure",
  "validate",
  "diff",
  "apply",
  "refresh",
  "upgrade",
  "upgradeIdentity",
  "import",
  "read",
];

export type Call = <M extends Method>(method: M, request: RequestOf<M>) => Promise<ReplyOf<M>>;

/** Every call of the provider interface, sent through one function. */
export function forwardCalls(call: Call): ProviderCalls {
  const calls: Record<string, unknown> = {};
  for (const method of METHODS) calls[method] = (request: never) => call(method, request);
  return calls as ProviderCalls;
}

/** Makes a call that is chosen at run time. */
export function invoke<M extends Method>(calls: ProviderCalls, method: M, request: RequestOf<M>): Promise<ReplyOf<M>> {
  return calls[method](request);
}
