import type { ManifestSource } from "../config/manifests/loadManifests.ts";
import type { Registry } from "../config/manifests/Registry.ts";
import type { StoredCase } from "../config/storedCase.ts";
import type { Recording } from "../gate/recording.ts";
import type { Hints } from "../generate/Generator.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import type { RunOptions } from "../runtime/RunOptions.ts";
import type { TypeHooks } from "../terraform/TypeHooks.ts";

/** What a user knows about one resource type or data source. */
export interface TypeOptions extends Hints, TypeHooks {
  /** Two objects of the type can exist at once, so generate replacements in that order too. */
  createBeforeDestroy?: boolean;
}

export interface Progress {
  types: number;
  typesDone: number;
  sequences: number;
  findings: number;
  /** The type that a sequence has just ended for. */
  type: string;
}

export interface CheckOptions extends RunOptions {
  /** The real side. With a candidate as `shadow` it may be a recording, or several releases. */
  provider: ProviderSource | Recording | (ProviderSource | Recording)[];
  /** A candidate build, or the kind of twin. Default: `"live"` for a plugin and `"replay"` in-process. */
  shadow?: ProviderSource | "live" | "replay";
  /** Types to check, as globs; data sources are `data.TYPE`. Default: all, if the provider takes no config. */
  resources?: string[];
  /** Further types, as globs, that may be created for the checked ones to live in. */
  parents?: string[];
  /**
   * Checkouts, folders or files, whose examples and docs guide the generator. Default: the working directory, if it is
   * a provider's repository.
   */
  examples?: string[];
  /** Run these cases, or those in these JSON and `.tf` files and directories, and generate nothing. */
  cases?: (StoredCase | string)[];
  /** A directory of saved cases, which run before the generated ones. */
  regressions?: string;
  /** The provider config, or a JSON or YAML file of it. */
  providerConfig?: object | string;
  /** Variables for the provider's process, which gets no others. An undefined value passes nothing. */
  env?: Record<string, string | undefined>;
  /** A stack to apply first and destroy last. Cases and hints reach its values with `{ $ref: address }`. */
  fixture?: string | ManifestSource[] | Registry;
  /** Hints, hooks and invariants, by type or glob. */
  types?: Record<string, TypeOptions>;
  /** Sequences per type. With `cases`, repeats of each, by default one. */
  runs?: number;
  /** Default: a random one, which the report gives. */
  seed?: number;
  /** Only generate and validate. The provider is never configured. Default false. */
  validateOnly?: boolean;
  /** The backend is a throwaway, so singletons and literal names are generated too, one at a time. Default false. */
  disposable?: boolean;
  /** A shell command that lists what the backend holds, an object a line. It must say the same after the run. */
  inventory?: string;
  /** Report as errors what core excuses in legacy (SDKv2) replies. Default false. */
  strict?: boolean;
  /** Seconds for the whole check, teardown aside. Default: no limit. */
  timeBudget?: number;
  /** Sequences at once. Default: by the number of cores; 4 with a backend; 1 in-process. */
  concurrency?: number;
  /** How often to read again, with growing pauses, before a stale read is a finding. Default 0. */
  rereads?: number;
  /** A file of findings that are known and accepted. */
  baseline?: string;
  onProgress?: (progress: Progress) => void;
}
