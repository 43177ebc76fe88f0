import * as v from "valibot";
import type { Case } from "../../config/Case.ts";
import type { ManifestSource } from "../../config/manifests/loadManifests.ts";
import type { Registry } from "../../config/manifests/Registry.ts";
import type { StackCase } from "../../config/StackCase.ts";
import type { ProviderSource } from "../../provider/Provider.ts";
import type { Provisioner } from "../../provider/Provisioner.ts";
import type { ProvisionerSource } from "../../runtime/provisionerHandler.ts";
import type { RunOptions } from "../../runtime/RunOptions.ts";
import type { CheckOptions } from "../CheckOptions.ts";
import { checkOptionsShape, flag, isSource, object, runOptionEntries, text, whole } from "../optionShapes.ts";
import type { StackProvider } from "../setUpDeclared.ts";

/** What it takes to apply a stack. */
export interface StackSetup extends RunOptions, Pick<CheckOptions, "types" | "rereads"> {
  /** YAML and `.tf` files, directories of them, `-` for standard input and manifests as objects; or a registry. */
  manifests: string | ManifestSource[] | Registry;
  /** By name. */
  providers?: Record<string, ProviderSource | StackProvider>;
  /** By type. `local-exec` is built in. */
  provisioners?: Record<string, ProvisionerSource>;
  /** Variables for the process of every provider. An undefined value passes nothing. */
  env?: Record<string, string | undefined>;
}

export interface StackOptions
  extends
    StackSetup,
    Pick<CheckOptions, "seed" | "strict" | "timeBudget" | "baseline" | "concurrency" | "disposable" | "inventory"> {
  /** Only validate and plan. Default false. */
  dryRun?: boolean;
  /** Generated sequences to run after the stack as written. Default 0. With `cases`, repeats of each, by default one. */
  runs?: number;
  /** Run these sequences, or those in these files, and nothing else. */
  cases?: (StackCase | Case | string)[];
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
  ...v.pick(checkOptionsShape, ["types", "rereads"]).entries,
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
  ...v.pick(checkOptionsShape, ["seed", "strict", "timeBudget", "baseline", "concurrency", "disposable", "inventory"])
    .entries,
});
