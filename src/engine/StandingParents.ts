import type { Case } from "../config/Case.ts";
import type { Configuration } from "../config/Configuration.ts";
import type { PlacedFault } from "../driver/Journal.ts";
import { Worker } from "../runtime/Worker.ts";
import type { Parents } from "../terraform/DeploymentSetting.ts";
import { inspectObjects } from "../terraform/inspectObjects.ts";
import type { InstanceChange } from "../terraform/InstanceChange.ts";
import type { Scope } from "../terraform/Scope.ts";
import type { Walk } from "../terraform/Walk.ts";
import type { Value } from "../values/Value.ts";
import type { Sighting } from "./RunResult.ts";
import { Session } from "./Session.ts";
import type { Testbed } from "./Testbed.ts";

/** Nodes that are applied on a worker of their own, and stand while sequences run on them. */
export class StandingParents implements Parents {
  readonly configuration: Configuration;
  protected readonly testbed: Testbed<Walk>;
  protected readonly written: Case;
  #built?: { session: Session<Walk>; worker: Worker; settled: Map<InstanceChange, Value> };
  #inspection: Promise<unknown> = Promise.resolve();

  constructor(testbed: Testbed<Walk>, written: Case) {
    this.configuration = written.configuration;
    this.testbed = testbed;
    this.written = written;
  }

  get scope(): Scope | undefined {
    return this.#built?.session.walker.deployment.scope;
  }

  /** True if the provider has refused one of them. */
  get isRefused(): boolean {
    return this.#built?.session.walker.journal.results.some(({ stage }) => stage) ?? false;
  }

  /** Applies and tests them, and gives the errors that this shows. After one that `halts`, they cannot be used. */
  async build(fresh = true): Promise<Sighting[]> {
    const { harness } = this.testbed;
    const worker = new Worker(harness);
    const session = new Session(this.testbed, worker, this.written, { fresh, secrets: harness.secrets });
    const { settled } = (this.#built = { session, worker, settled: new Map() });
    const { walker } = session;
    session.close();
    await walker.take({ op: "apply" });
    const errors = walker.journal.faults.splice(0).filter(({ severity }) => severity === "error");
    // What was wrong from the start is no damage.
    const faulty = new Set(errors.map(({ address }) => address));
    for (const change of walker.plan?.changes ?? []) {
      if (change.node.kind === "resource" && !faulty.has(change.address))
        settled.set(change, walker.deployment.instance(change).value);
    }
    return errors.map((found) => session.sighting(found));
  }

  /** Sequences take turns at this. */
  readonly inspect = (): Promise<PlacedFault[]> => {
    const inspect = async (): Promise<PlacedFault[]> => {
      if (!this.#built) return [];
      const { session, worker, settled } = this.#built;
      if (worker.worn) await worker.rest();
      return inspectObjects(session.walker.deployment, settled);
    };
    const inspection = this.#inspection.then(inspect);
    this.#inspection = inspection.catch(() => {});
    return inspection;
  };

  async release(): Promise<void> {
    const built = this.#built;
    this.#built = undefined;
    await built?.session.release().finally(() => built.worker.close());
  }
}
