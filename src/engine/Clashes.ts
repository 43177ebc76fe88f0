import { answerOf } from "../driver/answerOf.ts";
import { saysClash } from "../driver/errorWords.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import type { RunResult } from "./RunResult.ts";

/** How often one answer must come to a run that is alone, before it is believed of any run. */
const BELIEVED = 3;

function clashIn({ results }: RunResult): string | undefined {
  const errors = results.map((one) => formatDiagnostics(one.errors)).find(saysClash);
  return errors && answerOf(errors, []);
}

/**
 * Finds out whether the runs of one loop get in each other's way. Besides its name, an example may give an object a value
 * that no two may have at once, such as a port or an address range.
 */
export class Clashes {
  /** They do, so from now on each runs alone, with no parents standing. */
  areShown = false;
  readonly #alone = new Map<string, number>();

  /** True if a run that had others beside it should be made again with none. */
  isSuspect(result: RunResult): boolean {
    const clash = result.stopped || result.leaked ? undefined : clashIn(result);
    return clash !== undefined && (this.areShown || (this.#alone.get(clash) ?? 0) < BELIEVED);
  }

  /** Takes a suspect run and the same one alone. */
  compare(suspect: RunResult, alone: RunResult): void {
    const clash = clashIn(suspect)!;
    if (clashIn(alone) === clash) this.#alone.set(clash, (this.#alone.get(clash) ?? 0) + 1);
    else this.areShown ||= !alone.stopped;
  }
}
