import type { Case } from "../config/Case.ts";
import { RULES } from "../rules/RULES.ts";
import { Pool } from "../runtime/Pool.ts";
import type { Turn } from "../schedule/Turn.ts";
import { cutShort } from "./cutShort.ts";
import { keysOf } from "./fingerprints.ts";
import type { WatchedTestbed } from "./runCase.ts";
import { Runner } from "./Runner.ts";
import { notRun, settling, type RunMode, type RunResult, type Sighting } from "./RunResult.ts";
import type { Testbed } from "./Testbed.ts";

/** Makes every run of one loop, each in its turn, and loses no crash: many runs are made for one purpose, and then thrown away. */
export class LoopRunner extends Runner {
  readonly #testbed: Testbed;
  readonly #turn: Turn;
  /** Under a budget no run waits for a worker within a turn, or it would go on long after that. */
  readonly #places?: Pool<{ close(): Promise<void> }>;
  readonly #onError: (error: unknown) => void;
  /** By key, the first run that showed it, with no other sighting. */
  readonly #conclusive = new Map<string, { run: RunResult; shared: boolean }>();
  /** A shared process has ended for a reason that may be no fault, and has taken other sequences with it. */
  #sharingMisled = false;
  /** It has made a run since it was last closed. */
  #hasRun = false;

  /** @param onError Takes what a run throws. Unless it throws too, the case counts as not run. */
  constructor(testbed: Testbed, turn: Turn, onError: (error: unknown) => void) {
    const watched: WatchedTestbed = { ...testbed };
    super(watched);
    watched.onRun = (run, shared) => this.#watch(run, shared);
    this.#onError = onError;
    this.#testbed = testbed;
    this.#turn = turn;
    if (turn.isTimed && !testbed.shares)
      this.#places = new Pool(testbed.workers.size, () => ({ close: async () => {} }));
  }

  override run(sequence: Case, mode: RunMode): Promise<RunResult> {
    const job = (): Promise<RunResult> => this.#inTurn(sequence, mode);
    return (this.#places?.use(job) ?? job()).catch((error: unknown) => (this.#onError(error), notRun(sequence)));
  }

  /** To destroy the parents that it has kept may take long, and other types need not wait for that. */
  override close(): Promise<void> {
    const { backend, workers } = this.#testbed;
    if (!backend || !this.#turn.isTimed || !this.#hasRun) return super.close();
    this.#hasRun = false;
    return this.#turn.waitFor(workers.use(() => super.close()));
  }

  /** Settles once it is the loop's turn. No process is kept for it meanwhile. */
  takeTurn(): Promise<void> {
    return this.#turn.take(() => this.close());
  }

  /** A run that is ended for holding up other types is made again in a later turn, unless the check can do without it. */
  async #inTurn(sequence: Case, mode: RunMode): Promise<RunResult> {
    let ended: RunResult | undefined;
    for (;;) {
      await this.takeTurn();
      const isOptional = mode.optional && !ended?.unsettled?.length;
      if (this.#turn.isSpent || (isOptional && this.#turn.isLate)) return ended ?? notRun(sequence);
      this.#hasRun = true;
      const { result, endedAt } = await this.#turn.work((overseer) => super.run(sequence, { ...mode, overseer }));
      if (!result.stopped) return result;
      if (!ended || result.sightings.length > 0) ended = settling(ended?.unsettled ?? [], cutShort(result, endedAt));
      if (this.exhausted || (mode.optional && !ended.unsettled?.length)) return ended;
    }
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
