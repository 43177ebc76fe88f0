import { OUT_OF_TIME, type Ending } from "../schedule/Ending.ts";
import { hasMade } from "./obstacleOf.ts";
import type { RunResult, Sighting } from "./RunResult.ts";
import { oneLine } from "./Tally.ts";

/** How far a loop has come with the sequences of one source, and what that leaves unchecked. */
export class Headway {
  /** How many were ended for holding up other types. Each is made up for by another. */
  cuts = 0;
  readonly #runs: number;
  readonly #makes: (run: RunResult) => boolean;
  readonly #unsettled: Sighting[] = [];
  #finished = 0;
  #hasMade = false;
  /** One that made its object has also run to its end. */
  #hasWorked = false;

  /** @param searches Only the node in focus counts as its object. */
  constructor(runs: number, searches: boolean, validateOnly = false) {
    this.#runs = runs;
    this.#makes = searches
      ? hasMade
      : ({ results, counts }) =>
          validateOnly ||
          results.some(({ state }) => state !== null) ||
          [...counts.values()].some(({ creates }) => creates > 0);
  }

  /** True if sequences were ended, and none has got through in their place. */
  get isHeldUp(): boolean {
    return this.cuts > 0 && !this.#hasWorked;
  }

  /** @param isEnding The loop ends anyway. */
  observe(run: RunResult, isEnding: boolean): void {
    const makes = !this.#hasWorked && this.#makes(run);
    this.#hasMade ||= makes;
    this.#hasWorked ||= makes && !run.stopped;
    this.#unsettled.push(...(run.unsettled ?? []));
    if (!run.stopped) this.#finished++;
    else if (!isEnding) this.cuts++;
  }

  /**
   * What an early end has left of the generated sequences, unless they were enough.
   *
   * @param isReached Some sequence of the loop has ended, if only a given one.
   */
  missedBy(ending: Ending | undefined, isReached: boolean): string[] {
    if (!ending) return [];
    const { reason, needs = Infinity } = ending;
    if (ending === OUT_OF_TIME && !isReached) return [`Not reached: ${reason}.`];
    if (ending === OUT_OF_TIME && !this.#hasMade) return [`No config that works had been found yet when ${reason}.`];
    if (needs === Infinity || this.#finished < Math.min(this.#runs, needs))
      return [`Ended after ${this.#finished} of ${this.#runs} sequences: ${reason}.`];
    return this.#hasMade && !this.#hasWorked ? [`No sequence that made its object had ended when ${reason}.`] : [];
  }

  /** The faults that have shown, and were neither borne out nor explained. */
  unsettled(findings: Sighting[]): string[] {
    return this.#unsettled
      .filter(({ rule, site }) => !findings.some((one) => one.rule === rule && one.site === site))
      .map(({ rule, message }) => `A limit left no room to look into a possible ${rule}: ${oneLine(message)}.`);
  }
}
