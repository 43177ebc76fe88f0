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
  readonly #conclusive: Map<string, { run: RunResult; shared: boolean }>;

  /** @param onError Takes what a run throws. Unless it throws too, the case counts as not run. */
  constructor(testbed: Testbed, onError: (error: unknown) => void) {
    const conclusive = new Map<string, { run: RunResult; shared: boolean }>();
    const onRun: WatchedTestbed["onRun"] = (run, shared) => {
      const handover = run.sequence.steps.findIndex(({ op }) => op === "handover");
      // What is slow may have been asked for, and what follows a handover may be the release's too.
      for (const one of run.sightings) {
        if (!RULES[one.rule].conclusive || one.slow || (handover >= 0 && one.step > handover)) continue;
        const key = keysOf(one)[0] as string;
        if (conclusive.get(key)?.shared ?? true) conclusive.set(key, { run: { ...run, sightings: [one] }, shared });
      }
    };
    const watched: WatchedTestbed = { ...testbed, onRun };
    super(watched);
    this.#conclusive = conclusive;
    this.#onError = onError;
  }

  override run(sequence: Case, mode: RunMode): Promise<RunResult> {
    return super.run(sequence, mode).catch((error: unknown) => (this.#onError(error), notRun(sequence)));
  }

  /** The runs whose crash is not among the findings, which may grow meanwhile. A shared process takes others with it. */
  *unreported(findings: Sighting[]): Iterable<RunResult> {
    for (const [key, { run, shared }] of [...this.#conclusive].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const [{ rule }] = run.sightings as [Sighting];
      if (!findings.some((one) => (shared ? one.rule === rule : keysOf(one).includes(key)))) yield run;
    }
  }
}
