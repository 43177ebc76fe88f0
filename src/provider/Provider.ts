import type { Path } from "../values/Path.ts";
import type { ProviderSchema } from "../values/Schema.ts";
import type { Value } from "../values/Value.ts";
import type { Scratch } from "./Scratch.ts";

export interface Diagnostic {
  severity: "error" | "warning";
  summary: string;
  detail: string;
  /** The attribute that it concerns; empty if none. */
  path: Path;
}

export interface Reply {
  diagnostics: Diagnostic[];
}

/** What a call is about. */
export interface Target {
  /** A resource type, or `data.TYPE` for a data source. */
  type: string;
  /** The instance's address. The record matches calls by it; plugins never see it. */
  address: string;
}

/** What travels with an object's value from call to call. */
export interface Carried {
  /** The provider's private bytes, in base64. */
  private: string;
  /** Null if the object has none. */
  identity: Value;
}

export interface ObjectState extends Carried {
  state: Value;
}

export interface DiffReply extends Reply, Carried {
  planned: Value;
  requiresReplace: Path[];
  /** The reply asks to be excused, as SDKv2 replies do. */
  legacy: boolean;
}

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

/**
 * One running provider. Values in replies are canonical. Ordinary errors are diagnostics; a call rejects, with a
 * `ProviderFailure`, only if the provider died, threw or sent something that cannot be read.
 */
export interface Provider extends ProviderCalls {
  schema(): Promise<ProviderSchema>;
  /** Asks the calls in flight to end early. The provider stays usable. */
  stop(): Promise<void>;
  close(): Promise<void>;
  /** True if the provider runs in another process, and so cannot change the objects that it is given. */
  readonly isolated?: boolean;
  /** Resident bytes, and milliseconds of processor time so far, where they can be measured. */
  usage?(): Promise<{ memory: number; cpu: number }>;
}

export interface StartOptions {
  /** The directories that a plugin runs in. */
  scratch: Scratch;
  /** Variables to add to a plugin's minimal environment. */
  env?: Record<string, string>;
  /** Takes each line of a plugin's log. Without it, the SDKs' loggers are turned off. */
  log?: (line: string) => void;
  /** The schema, if another instance has given it already. */
  schema?: ProviderSchema;
}

/** A provider that can be started any number of times: what `plugin` and `defineProvider` return. */
export interface ProviderSource {
  /** What to call it in reports. For a plugin, the path or address that was given. */
  readonly name: string;
  readonly kind: "plugin" | "in-process";
  start(options: StartOptions): Promise<Provider>;
  /** Set if this attaches to one process that somebody else runs: the same provider, started by us. */
  readonly detached?: ProviderSource;
  /** The absolute path of a plugin's executable. */
  locate?(): Promise<string>;
}

/** The key under which a reply holds the very object that in-process code returned, for the mutation check. */
export const RETURNED = Symbol("returned");

export function errorsIn(diagnostics: Diagnostic[]): Diagnostic[] {
  return diagnostics.filter(({ severity }) => severity === "error");
}

export function errorDiagnostic(summary: string, path: Path = []): Diagnostic {
  return { severity: "error", summary, detail: "", path };
}
