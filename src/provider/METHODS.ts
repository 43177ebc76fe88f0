import { formatPath } from "../values/Path.ts";
import type { Value } from "../values/Value.ts";
import type { MethodRow } from "./Call.ts";
import type { Carried, DiffReply, ObjectState, Reply, Target } from "./Reply.ts";

/** The request and reply of every call that concerns a config or an object. Both are plain data. */
export interface Calls {
  validateProvider: [{ config: Value }, Reply];
  configure: [{ config: Value }, Reply];
  validate: [Target & { config: Value }, Reply];
  /** Plans a change. A null `config` plans a destroy. */
  diff: [Target & Carried & { prior: Value; proposed: Value; config: Value }, DiffReply];
  /** Changes the world. A null `prior` creates, and a null `planned` deletes. */
  apply: [
    Target & Carried & { prior: Value; planned: Value; config: Value },
    Reply & ObjectState & { legacy: boolean },
  ];
  refresh: [Target & ObjectState, Reply & ObjectState];
  /** Loads stored state JSON that was written at schema `version`. */
  upgrade: [Target & { version: number; json: string }, Reply & { state: Value }];
  upgradeIdentity: [Target & { version: number; json: string }, Reply & { identity: Value }];
  import: [Target & { id: string }, Reply & { objects: (ObjectState & { type: string })[] }];
  /** Reads a data source. */
  read: [Target & { config: Value }, Reply & { state: Value }];
}

export type Method = keyof Calls;
export type RequestOf<M extends Method> = Calls[M][0];
export type ReplyOf<M extends Method> = Calls[M][1];
export type ProviderCalls = { [M in Method]: (request: RequestOf<M>) => Promise<ReplyOf<M>> };

const config = (request: { config: Value }): Value => request.config;
const value = (reply: { state: Value }): Value => reply.state;
const visible = ({ state, identity }: Partial<ObjectState>): object => ({ state, identity });

export const METHODS: { [M in Method]: MethodRow<RequestOf<M>, ReplyOf<M>> } = {
  validateProvider: {},
  configure: {},
  validate: { config },
  diff: {
    label: "plan",
    value: ({ planned }) => planned,
    visible: ({ planned, identity, requiresReplace }) => ({
      planned,
      identity,
      requiresReplace: [...new Set(requiresReplace.map(formatPath))].sort(),
    }),
  },
  apply: {
    change: ({ prior, planned }) => (prior === null ? "create" : planned === null ? "delete" : "update"),
    config,
    value,
  },
  refresh: { reads: true, value, visible },
  upgrade: { value, visible },
  upgradeIdentity: { visible },
  import: {
    reads: true,
    value: ({ objects }) => objects[0]?.state,
    visible: ({ objects }) => ({ state: objects[0]?.state }),
  },
  read: { label: "a data source read", reads: true, value, visible },
};

/** Every call of the provider interface, sent through one function. */
export function forwardCalls(
  call: <M extends Method>(method: M, request: RequestOf<M>) => Promise<ReplyOf<M>>,
): ProviderCalls {
  const calls = Object.keys(METHODS).map((method) => [method, (request: never) => call(method as Method, request)]);
  return Object.fromEntries(calls) as ProviderCalls;
}
