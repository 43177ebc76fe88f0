import type { ProviderSchema } from "../values/Schema.ts";
import type { ProviderCalls } from "./METHODS.ts";
import type { Scratch } from "./Scratch.ts";

/**
 * One running provider. Values in replies are canonical. Ordinary errors are diagnostics; a call rejects, with a
 * `ProviderFailure`, only if the provider died, threw or sent something that cannot be read.
 */
export interface Provider extends ProviderCalls {
  schema(): Promise<ProviderSchema>;
  /** Asks the calls in flight to end early. The provider stays usable. */
  stop(): Promise<void>;
  close(): Promise<void>;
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
  /** It may have a backend though it takes no config. */
  readonly remote?: boolean;
  /** The absolute path of a plugin's executable. */
  locate?(): Promise<string>;
}
