import type { ResourceCase } from "../config/ResourceCase.ts";
import type { Hints } from "../generate/Generator.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import type { Action } from "../rules/Fault.ts";
import type { ValueObject } from "../values/Value.ts";
import type { Recording } from "./gate/recording.ts";
import type { StackSetup } from "./stack/StackOptions.ts";

/** An object as it stands after a step. */
export interface Snapshot {
  config: ValueObject;
  state: ValueObject;
}

/** What an invariant sees after each apply that changed something, and after each data source read. */
export interface InvariantContext extends Snapshot {
  /** Null for a data source. */
  plan: { action: Action; prior: ValueObject | null; planned: ValueObject } | null;
}

/** What a user knows about one resource type or data source. */
export interface TypeOptions extends Hints {
  /** The ID that imports an object: a function, or a template such as `"{database}.{name}"`. Makes `import-diff` an error. */
  importId?: string | ((snapshot: Snapshot) => string | Promise<string>);
  /** Attribute paths that an import is not expected to restore. */
  importIgnore?: string[];
  /** Named ways to change or delete an object behind the provider's back. One that returns false changed nothing. */
  drift?: Record<string, (snapshot: Snapshot) => unknown>;
  /** The objects live in a backend, so after a destroy a refresh of the old state must find nothing. */
  remote?: boolean;
  /** Named conditions. One is broken if it returns false or throws. */
  invariants?: Record<string, (context: InvariantContext) => unknown>;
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

/** The options of every check that starts providers. */
export interface RunOptions {
  /** Show the provider's own log, with secrets scrubbed: on standard error, or through a function. Default false. */
  log?: boolean | ((line: string) => void);
  /** Seconds that one call may take. By default this adapts to how long the provider's calls take. */
  timeout?: number;
  /** The most apply calls of the whole run, shrinking and teardown included. Default: no limit. */
  maxApplies?: number;
  /** The most calls per second, over all processes. Default: no limit. */
  rate?: number;
  /** The directory of the ledger. Default `.tfshadow/ledger`. */
  ledger?: string;
  /** Ends the run early. What was created is still destroyed. */
  signal?: AbortSignal;
}

export interface CheckOptions extends RunOptions {
  /** The real side. With a candidate as `shadow` it may be a recording, or several releases. */
  provider: ProviderSource | Recording | (ProviderSource | Recording)[];
  /** A candidate build, or the kind of twin. Default: `"live"` for a plugin and `"replay"` in-process. */
  shadow?: ProviderSource | "live" | "replay";
  /** Types to check, as globs; data sources are `data.TYPE`. Default: all, if the provider takes no config. */
  resources?: string[];
  /** Run these cases, or the cases in these files and directories, and generate nothing. */
  cases?: (ResourceCase | string)[];
  /** A directory of saved cases, which run before the generated ones. */
  regressions?: string;
  /** The provider config, or a JSON or YAML file of it. */
  providerConfig?: object | string;
  /** Variables for the provider's process, which gets no others. An undefined value passes nothing. */
  env?: Record<string, string | undefined>;
  /** A stack to apply first and destroy last. Cases and hints reach its values with `{ $ref: address }`. */
  fixture?: StackSetup["manifests"];
  /** Hints, hooks and invariants, by type or glob. */
  types?: Record<string, TypeOptions>;
  /** Sequences per type. With `cases`, repeats of each, by default one. */
  runs?: number;
  /** Default: a random one, which the report gives. */
  seed?: number;
  /** Only generate and validate. The provider is never configured. Default false. */
  validateOnly?: boolean;
  /** Report as errors what core excuses in legacy (SDKv2) replies. Default false. */
  strict?: boolean;
  /** Seconds after which no further sequence starts. Default: no limit. */
  timeBudget?: number;
  /** Sequences at once. Default: by the number of cores; 4 with a backend; 1 in-process. */
  concurrency?: number;
  /** How often to read again, with growing pauses, before a stale read is a finding. Default 0. */
  rereads?: number;
  /** A file of findings that are known and accepted. */
  baseline?: string;
  onProgress?: (progress: Progress) => void;
}
