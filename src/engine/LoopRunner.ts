import type { Case } from "../config/Case.ts";
import { RULES } from "../rules/RULES.ts";
import { keysOf } from "./fingerprints.ts";
import type { WatchedTestbed } from "./runCase.ts";
import { Runner } from "./Runner.ts";
import { notRun, type RunMode, type RunResult, type Sighting } from "./RunResult.ts";
import type { Testbed } from "./Testbed.ts";

/** Makes every run of one loop, and loses no crash: many runs are made for one purpose, and then thrown away. */
export class LoopRunner extends Runner {
  readonly #onError: (error: unknown) => void;
  /** By key, the first run that showed it, with no other sighting. */
  readonly #conclusive = new Map<string, { run: RunResult; shared: boolean }>();
  /** A shared process has ended for a reason that may be no fault, and has taken other sequences with it. */
  #sharingMisled = false;

  /** @param onError Takes what a run throws. Unless it throws too, the case counts as not run. */
  constructor(testbed: Testbed, onError: (error: unknown) => void) {
    const watched: WatchedTestbed = { ...testbed };
    super(watched);
    watched.onRun = (run, shared) => this.#watch(run, shared);
    this.#onError = onError;
  }

  override run(sequence: Case, mode: RunMode): Promise<RunResult> {
    return super.run(sequence, mode).catch((error: unknown) => (this.#onError(error), notRun(sequence)));
  }

  /** The runs whose crash is not among the findings, which may grow meanwhile. In a shared process, any may be its cause. */
  *unreported(findings: Sighting[]): Iterable<RunResult> {
    for (const [key, { run, shared }] of [...this.#conclusive].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const [{ rule }] = run.sightings as [Sighting];
      if (shared && this.#sharingMisled) continue;
      if (!findings.some((one) => (shared ? one.rule === rule : keysOf(one).includes(key)))) yield run;
    }
  }

  #watch(run: RunResult, shared: boolean): void {
    const handover = run.sequence.steps.findIndex(({ op }) => op === "handover");
    for (const one of run.sightings) {
      const { conclusive } = RULES[one.rule];
      const key = keysOf(one)[0] as string;
      // What is slow may have been asked for, and what follows a handover may be the release's too.
      if (one.slow || (conclusive && handover >= 0 && one.step > handover)) this.#sharingMisled ||= shared;
      else if (conclusive && (this.#conclusive.get(key)?.shared ?? true))
        this.#conclusive.set(key, { run: { ...run, sightings: [one] }, shared });
    }
  }
}
