import { availableParallelism } from "node:os";
import type { Case } from "../config/Case.ts";
import type { Keeper } from "../driver/Keeper.ts";
import type { Walker, WalkSetting } from "../driver/Walker.ts";
import type { Interceptor } from "../provider/Call.ts";
import { mutationFaults } from "../rules/twinFaults.ts";
import type { Harness, ProviderSetup } from "../runtime/Harness.ts";
import { Pool } from "../runtime/Pool.ts";
import type { ProvisionerSource } from "../runtime/provisionerHandler.ts";
import type { Secrets } from "../runtime/Secrets.ts";
import { Worker } from "../runtime/Worker.ts";
import { builtinProvider } from "../terraform/builtinProvider.ts";
import type { Parents } from "../terraform/DeploymentSetting.ts";
import type { Block } from "../values/Schema.ts";
import type { CheckOptions } from "./CheckOptions.ts";
import type { RealSide } from "./RealSide.ts";
import type { Report } from "./Report.ts";
import { toFinding } from "./toFinding.ts";

/** The name of the provider that a check is about, beside those that configurations name. */
export const UNDER_TEST = "";

/** One provider: its real side, and the twin that it has besides the replay. */
export interface Sides {
  real: ProviderSetup;
  /** The live twin or the candidate. */
  shadow?: ProviderSetup;
  twin: Report["twin"];
}

/** What a driver can say of one node of a case. */
export interface NodeFacts {
  /** What findings give as its `resource`. */
  type: string;
  /** The schema that says what to hide of its values. */
  block?: Block;
  provider?: string;
  /** Its file and line. */
  place?: string;
}

/** What makes one protocol's runs differ from another's. */
export interface Driver<W extends Walker = Walker> extends Keeper {
  /** One side of a case. `original` is the real walker, if this is its shadow. */
  walker(sequence: Case, setting: WalkSetting, real: RealSide, original?: W): W;
  facts(sequence: Case, node: string, step?: number): NodeFacts;
  /** Tells the secrets of one run what its case holds. Gives any interceptor that finds more. */
  secure(sequence: Case, prefix: string, secrets: Secrets): Interceptor[];
  /** True if the case names objects that another one might name too. */
  collides(sequence: Case): boolean;
  /** True if each config of the focus gives its object a name that no other run has. */
  isNamed?(sequence: Case): boolean;
  /** The driver for runs whose generated parents stand already. */
  within?(parents: Parents): Driver<W>;
  /** True if the user wrote the config of an instance, so that a wait in it was probably asked for. */
  isWritten?(sequence: Case, address: string): boolean;
  /** True for a generated case whose object may be somebody else's. It is saved with a mark, to be judged again. */
  isDoubtful?(sequence: Case): boolean;
  /** A large value in a step may rightly make a call slow, so a hang is tried again with this: the case with small ones. */
  withoutCost?(sequence: Case): Case;
  /** Every run has fresh instances of the provider. */
  alwaysFresh?: boolean;
  /** In place of `toFinding` and `mutationFaults`. */
  toFinding?: typeof toFinding;
  mutationFaults?: typeof mutationFaults;
}

/** All that it takes to run cases. */
export interface Testbed<W extends Walker = Walker, D extends Driver<W> = Driver<W>> {
  harness: Harness;
  driver: D;
  /** By local name. */
  providers: Map<string, Sides>;
  provisioners?: Map<string, ProvisionerSource>;
  workers: Pool<Worker>;
  fixture?: Pick<Parents, "configuration"> & { fragile: boolean; broken: boolean; repair(): Promise<void> };
  /** Some provider may reach things outside its scratch directory. */
  backend: boolean;
  /** Sequences may come to share processes. */
  shares?: boolean;
  options: Pick<CheckOptions, "strict" | "validateOnly" | "concurrency" | "maxApplies"> & { dryRun?: boolean };
}

export function testbedOf<D extends Driver>(
  harness: Harness,
  driver: D,
  providers: Map<string, Sides>,
  options: Testbed["options"],
): Testbed<Walker, D> {
  const setups = [...providers.values()]
    .flatMap(({ real, shadow }) => [real, shadow ?? real])
    .filter(({ source }) => source !== builtinProvider);
  const backend = !options.validateOnly && setups.some((setup) => setup.backend);
  const plugins = setups.every(({ source }) => source.kind === "plugin");
  // A worker waits for one reply at a time, so it takes two to keep a core busy. More only fill its caches.
  const busy = options.validateOnly
    ? Math.min(4, availableParallelism() + 1)
    : Math.min(16, 2 * availableParallelism());
  const size = setups.some(({ source }) => source.detached)
    ? 1
    : (options.concurrency ?? (!plugins ? 1 : backend ? 4 : busy));
  // The log is scrubbed by sequence, and limits are the user's to set.
  const shares =
    plugins && setups.every((setup) => !setup.backend) && !(options.concurrency ?? options.maxApplies ?? harness.log);
  return { harness, driver, providers, options, backend, shares, workers: new Pool(size, () => new Worker(harness)) };
}
