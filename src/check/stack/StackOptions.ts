import * as v from "valibot";
import type { ProviderSource } from "../../provider/Provider.ts";
import type { Provisioner } from "../../provider/Provisioner.ts";
import type { Directories } from "../../provider/Scratch.ts";
import type { ManifestSource } from "../../stack/loadManifests.ts";
import type { Registry } from "../../stack/Registry.ts";
import type { StackCase } from "../../stack/StackCase.ts";
import type { CheckOptions, RunOptions } from "../CheckOptions.ts";
import { flag, isSource, object, positive, runOptionEntries, text, whole } from "../optionShapes.ts";

/** What is laid over a `Provider` manifest, or stands in place of one. */
export interface StackProvider {
  source?: ProviderSource;
  /** A candidate build, or the kind of twin. The replay twin runs in any case. Default: `"live"` for a plugin. */
  shadow?: ProviderSource | "live" | "replay";
  /** Attributes of the provider config. Each replaces the manifest's. */
  config?: object;
  env?: Record<string, string | undefined>;
}

/** Only `apply` is needed. A function is called for each sequence, with the directories that its providers run in. */
export type ProvisionerSource = OwnProvisioner | ((directories: Directories) => OwnProvisioner);
type OwnProvisioner = Pick<Provisioner, "apply"> & Partial<Provisioner>;

/** What it takes to apply a stack. */
export interface StackSetup extends RunOptions {
  /** YAML files, directories of them, `-` for standard input and manifests as objects; or a registry. */
  manifests: string | ManifestSource[] | Registry;
  /** By name. */
  providers?: Record<string, ProviderSource | StackProvider>;
  /** By type. `local-exec` is built in. */
  provisioners?: Record<string, ProvisionerSource>;
  /** Variables for the process of every provider. An undefined value passes nothing. */
  env?: Record<string, string | undefined>;
}

export interface StackOptions extends StackSetup, Pick<CheckOptions, "seed" | "strict" | "timeBudget" | "baseline"> {
  /** Only validate and plan. Default false. */
  dryRun?: boolean;
  /** Generated sequences to run after the stack as written. Default 0. With `cases`, repeats of each, by default one. */
  runs?: number;
  /** Run these sequences, or those in these files, and nothing else. */
  cases?: (StackCase | string)[];
}

const source = v.custom(isSource, "expected the result of plugin() or defineProvider()");
const env = v.optional(v.record(v.string(), text));
const provider = v.strictObject({
  source: v.optional(source),
  shadow: v.optional(v.union([source, v.picklist(["live", "replay"])], 'expected a provider, "live" or "replay"')),
  config: v.optional(object),
  env,
});
const provisioner = v.custom(
  (given) => typeof given === "function" || typeof (given as Partial<Provisioner> | null)?.apply === "function",
  "expected an object with an apply method, or a function that gives one",
);

export const stackSetupShape = v.strictObject({
  ...runOptionEntries,
  manifests: v.union(
    [v.string(), v.pipe(v.array(v.union([v.string(), object])), v.minLength(1, "give at least one")), object],
    "expected a file, a list of files and manifests, or a registry",
  ),
  providers: v.optional(
    v.record(
      v.string(),
      v.lazy((given) => (isSource(given) ? source : provider)),
    ),
  ),
  provisioners: v.optional(v.record(v.string(), provisioner)),
  env,
});

export const stackOptionsShape = v.strictObject({
  ...stackSetupShape.entries,
  dryRun: flag,
  runs: whole(0),
  cases: v.optional(v.pipe(v.array(v.union([v.string(), object])), v.minLength(1, "give at least one"))),
  seed: whole(Number.MIN_SAFE_INTEGER),
  strict: flag,
  timeBudget: positive,
  baseline: text,
});
