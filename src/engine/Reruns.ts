import type { Case } from "../config/Case.ts";
import { cached } from "../values/cached.ts";
import type { Runner } from "./Runner.ts";
import { notRun, type RunMode, type RunResult, type Sighting } from "./RunResult.ts";
import { keyOfCase } from "./shrink.ts";

/** The runs that confirm and shrink what one run has shown. Its sightings mostly need the same ones, and share them. */
export class Reruns {
  readonly #runner: Runner;
  readonly #run: RunResult;
  readonly #made = new Map<string, Promise<RunResult>>();

  constructor(runner: Runner, run: RunResult) {
    this.#runner = runner;
    this.#run = run;
  }

  /** The result of a case, which is run unless it has been already, or nothing more may be. */
  async once(sequence: Case, mode: RunMode, { excused = false, severity }: Sighting): Promise<RunResult> {
    const { fresh = false, alone = false, impatient = false } = mode;
    // What core excuses is in one reply of the real side.
    const key = [fresh, alone, impatient, excused, keyOfCase(sequence, this.#run.sequence)].join();
    const isWarning = severity === "warning";
    // No warning is worth another wait for a call that held up the other types.
    if (this.#runner.exhausted || (isWarning && this.#run.slowNode)) return this.#made.get(key) ?? notRun(sequence);
    return cached(this.#made, key, () =>
      this.#runner.run(sequence, { optional: isWarning, ...mode, untwinned: excused }),
    );
  }
}
