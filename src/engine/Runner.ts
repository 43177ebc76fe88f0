import type { Case, Step } from "../config/Case.ts";
import { noCounts } from "../driver/Walker.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { SharedWorkers } from "../runtime/SharedWorkers.ts";
import type { Worker } from "../runtime/Worker.ts";
import { SAFETY } from "../terraform/admit.ts";
import type { Walk } from "../terraform/Walk.ts";
import { cached } from "../values/cached.ts";
import { equal } from "../values/equal.ts";
import { Clashes } from "./Clashes.ts";
import { plainFinding } from "./Report.ts";
import { runCase } from "./runCase.ts";
import { notRun, settling, type RunMode, type RunResult, type Sighting } from "./RunResult.ts";
import { SharedParents } from "./SharedParents.ts";
import type { Testbed } from "./Testbed.ts";

/** With a backend, a loop is given up after this many sequences have left something behind. */
const MAX_LEAKS = 3;
/** How many uneventful sequences in a row it takes before the next ones may share processes. */
const CALM = 16;

function isUneventful({ sightings, usedFiles }: RunResult): boolean {
  return !usedFiles && sightings.every(({ severity }) => severity === "warning");
}

/** Finds a worker for each case of one loop, and sorts out what is nobody's fault or not the candidate's. */
export class Runner {
  readonly #testbed: Testbed;
  readonly #shared: SharedWorkers;
  readonly #parents: SharedParents;
  readonly #clashes = new Clashes();
  #calm: number;
  #leaks = 0;

  constructor(testbed: Testbed) {
    this.#testbed = testbed;
    this.#shared = new SharedWorkers(testbed.harness);
    this.#parents = new SharedParents(testbed as Testbed<Walk>);
    this.#calm = testbed.shares ? 0 : -Infinity;
  }

  /** True once nothing more may be run. */
  get exhausted(): boolean {
    const { harness, fixture } = this.#testbed;
    return harness.limits.stopped !== undefined || this.#leaks >= MAX_LEAKS || fixture?.broken === true;
  }

  /** What is left behind is in a backend, so a case that leaks is run no more often than needed. */
  get leaksMatter(): boolean {
    return this.#testbed.backend;
  }

  async run(sequence: Case, mode: RunMode): Promise<RunResult> {
    const result = await this.#run(sequence, mode);
    const hang = result.sightings.find(({ slow }) => slow);
    const cheap = hang && this.#testbed.driver.withoutCost?.(sequence);
    if (!cheap || equal(cheap.steps, sequence.steps)) return this.#acrossHandover(result, mode);
    const again = await this.#run(cheap, { ...mode, impatient: false });
    if (again.sightings.some(({ slow }) => slow)) return again;
    const sightings = result.sightings.filter((one) => one !== hang);
    if (again.stopped && !mode.impatient) return settling([hang], { ...result, sightings, stopped: true });
    const { notes } = cached(result.counts, hang.resource, noCounts);
    notes.push("Some configs asked for more time or memory than a check gives. They were ended, and are no fault.");
    for (const object of hang.unknownCreates ?? [])
      notes.push(`A create was ended for the time or memory that its config asked for: ${object}`);
    return { ...result, sightings, slowStep: hang.step };
  }

  /** Call this once no sequence runs. */
  async close(): Promise<void> {
    await Promise.all([this.#shared.close(), this.#parents.close()]);
  }

  /** A run that shares anything counts only if nothing came of that. Otherwise it is made again by itself, or wholly `apart`. */
  async #run(sequence: Case, mode: RunMode, apart = false): Promise<RunResult> {
    if (this.#calm < CALM || mode.fresh || mode.impatient || mode.alone) return this.#onWorker(sequence, mode, apart);
    const shared = this.#seen(
      await this.#shared.use((worker) => runCase(this.#testbed, worker, sequence, { shared: true })),
    );
    return isUneventful(shared) ? shared : settling(shared.sightings, await this.#onWorker(sequence, mode, apart));
  }

  async #onWorker(sequence: Case, mode: RunMode, apart: boolean): Promise<RunResult> {
    const { workers, driver, backend, fixture } = this.#testbed;
    const repairs = fixture !== undefined && (fixture.fragile || mode.alone === true);
    const collides = backend && driver.collides(sequence);
    const isApart = apart || this.#clashes.areShown;
    const isAlone = repairs || collides || isApart || (backend && mode.alone === true);
    let hadCompany = !isAlone;
    const job = async (worker: Worker): Promise<RunResult> => {
      // Standing parents may live in the fixture.
      if (isApart || (fixture?.fragile && repairs)) await this.#parents.close();
      hadCompany ||= this.#parents.areStanding;
      if (repairs) await fixture.repair();
      if (fixture?.broken) return notRun(sequence);
      const mayShare = backend && !isAlone && !mode.fresh && !this.#clashes.areShown;
      return this.#parents.run(sequence, mayShare, (own) => runCase(own, worker, sequence, mode));
    };
    const result = this.#seen(await workers.use(job, collides || isApart || fixture?.fragile ? "strictly" : isAlone));
    if (backend && hadCompany && this.#clashes.isSuspect(result)) {
      const alone = await this.#run(sequence, mode, true);
      this.#clashes.compare(result, alone);
      return settling(result.sightings, alone);
    }
    // What has a literal name would be in the way of every later run.
    if (result.leaked && backend) this.#leaks += collides ? MAX_LEAKS : 1;
    if (!fixture || !result.damaged) return result;
    fixture.fragile = true;
    const again = repairs ? result : await this.#run(sequence, mode);
    return again.stopped ? result : again;
  }

  #seen(result: RunResult): RunResult {
    this.#calm = result.usedFiles ? -Infinity : isUneventful(result) ? this.#calm + 1 : Math.min(this.#calm, 0);
    return result;
  }

  /** What goes wrong after a handover is the candidate's doing only if the release gets through the same steps. */
  async #acrossHandover(result: RunResult, mode: RunMode): Promise<RunResult> {
    const { sequence } = result;
    const handover = sequence.steps.findIndex(({ op }) => op === "handover");
    const refused = result.results.filter(({ step, stage }) => step > handover && stage && stage !== SAFETY);
    const isSuspect = ({ step, severity }: Sighting): boolean => step > handover && severity === "error";
    if (handover < 0 || (refused.length === 0 && !result.sightings.some(isSuspect))) return result;

    const steps = sequence.steps.map((step): Step => (step.op === "handover" ? { op: "refresh" } : step));
    const release = await this.#run({ ...sequence, steps }, mode);
    if (release.stopped) {
      const sightings = result.sightings.filter((one) => !isSuspect(one));
      return settling(result.sightings.filter(isSuspect), { ...result, stopped: true, sightings });
    }
    const isShared = ({ rule, step, node }: Sighting): boolean =>
      release.sightings.some(
        (other) => other.side !== "candidate" && other.rule === rule && other.step === step && other.node === node,
      );
    const sightings = result.sightings.filter((one) => !isSuspect(one) || !isShared(one));
    for (const { step, node, stage, errors } of refused) {
      if (!release.results.some((other) => other.step === step && other.node === node && other.state !== null))
        continue;
      const { type } = this.#testbed.driver.facts(sequence, node);
      const message = `After the handover the candidate fails at ${stage}, where the release succeeds`;
      const finding = plainFinding("shadow-mismatch", type, message, {
        cause: `${stage} after handover`,
        output: formatDiagnostics(errors),
      });
      sightings.push({ ...finding, address: node, node, step, site: type, side: "candidate" });
    }
    return { ...result, sightings };
  }
}
