import type { Case } from "../config/Case.ts";
import type { Configuration } from "../config/Configuration.ts";
import type { PlacedFault } from "../driver/Journal.ts";
import { RULES } from "../rules/RULES.ts";
import { Stopped } from "../runtime/Limits.ts";
import { Worker } from "../runtime/Worker.ts";
import type { Parents } from "../terraform/DeploymentSetting.ts";
import { inspectObjects } from "../terraform/inspectObjects.ts";
import type { InstanceChange } from "../terraform/InstanceChange.ts";
import type { Scope } from "../terraform/Scope.ts";
import type { Walk } from "../terraform/Walk.ts";
import { UsageError } from "../values/UsageError.ts";
import type { Value } from "../values/Value.ts";
import { CaseLoop } from "./CaseLoop.ts";
import type { Sighting } from "./RunResult.ts";
import { Session } from "./Session.ts";
import { summarize } from "./summarize.ts";
import { Tally } from "./Tally.ts";
import type { Testbed } from "./Testbed.ts";

/** The parents of a check: applied once, shared by its sequences, and built anew if one of those damages them. */
export class Fixture implements Parents {
  readonly configuration: Configuration;
  /** Some sequence has damaged them, so from now on each runs alone, and they are repaired before it. */
  fragile = false;
  /** It could not be built anew, so no further sequence can run. */
  broken = false;
  readonly #testbed: Testbed<Walk>;
  readonly #case: Case;
  #built?: { session: Session<Walk>; worker: Worker; settled: Map<InstanceChange, Value> };
  #inspection: Promise<unknown> = Promise.resolve();

  /** @param testbed For the user's own, one whose driver takes a configuration as such, and knows of no parents. */
  constructor(testbed: Testbed<Walk>, written: Case) {
    this.configuration = written.configuration;
    this.#testbed = testbed;
    this.#case = written;
  }

  get scope(): Scope | undefined {
    return this.#built?.session.walker.deployment.scope;
  }

  /**
   * Applies it, and gives what it shows of its providers, which is confirmed while no other copy of it exists. If one of
   * those faults `halts`, it has not been applied.
   */
  async apply(): Promise<CaseLoop["sightings"]> {
    const errors = await this.#build();
    refuseHalted(errors.filter(({ rule }) => RULES[rule].ofConfiguration));
    if (errors.length === 0) return [];
    await this.release();
    const loop = new CaseLoop(this.#testbed, new Tally([]), "");
    await loop
      .runCases([{ name: "the fixture", sequence: this.#case }], 1)
      .finally(() => this.#testbed.workers.close());
    const confirmed = loop.errorsOfGiven();
    if (!confirmed.some(({ halts }) => halts)) refuseHalted(await this.#build());
    return confirmed;
  }

  /** Applies it, with no confirmation of what that shows. True if it shows no error, and nothing is refused. */
  async stand(): Promise<boolean> {
    const errors = await this.#build(false);
    return errors.length === 0 && this.#built!.session.walker.journal.results.every(({ stage }) => !stage);
  }

  /** Applies and tests it, and gives the errors that this shows. After one that `halts`, it cannot be used. */
  async #build(fresh = true): Promise<Sighting[]> {
    const { harness } = this.#testbed;
    const worker = new Worker(harness);
    const session = new Session(this.#testbed, worker, this.#case, { fresh, secrets: harness.secrets });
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

  /** Builds it anew if it is damaged. No sequence may be running. */
  async repair(): Promise<void> {
    try {
      if (this.broken || (await this.inspect()).length === 0) return;
      this.broken = true;
      await this.release();
      this.broken = (await this.#build()).some(({ halts }) => halts);
    } catch (error) {
      // The run that follows meets the same limit.
      if (!(error instanceof Stopped)) throw error;
    }
  }

  async release(): Promise<void> {
    const built = this.#built;
    this.#built = undefined;
    await built?.session.release().finally(() => built.worker.close());
  }
}

/** Throws a `UsageError` if any of a fixture's errors has kept it from being applied. */
function refuseHalted(errors: Sighting[]): void {
  const halting = errors.filter(({ halts }) => halts);
  if (halting.length > 0) throw new UsageError(`the fixture could not be applied:\n${summarize(halting)}`);
}
