import type { Case } from "../config/Case.ts";

/** What a shrink may spend. */
export interface Effort {
  attempts: number;
  /** Candidates that hang are slow to try, so fewer of them are. */
  hangs: number;
}

export type ShrinkAttempt = { shows: boolean; hung: boolean } | "stop";

/** Tells apart the cases that come of one `start`. */
export function keyOfCase({ steps, configuration }: Case, start: Case): string {
  return JSON.stringify([steps, configuration !== start.configuration && configuration]);
}

/** Greedy descent: moves to the first simpler candidate that still shows the fault, until none does or effort runs out. */
export async function shrink(
  start: Case,
  candidates: (sequence: Case) => Iterable<Case>,
  attempt: (candidate: Case) => Promise<ShrinkAttempt>,
  { attempts, hangs }: Effort,
): Promise<Case> {
  let best = start;
  const tried = new Set([keyOfCase(start, start)]);
  for (let improved = true; improved;) {
    improved = false;
    for (const sequence of candidates(best)) {
      if (tried.size === tried.add(keyOfCase(sequence, start)).size) continue;
      const outcome = attempts-- > 0 && hangs > 0 ? await attempt(sequence) : "stop";
      if (outcome === "stop") return best;
      if (outcome.hung) hangs--;
      if (!outcome.shows) continue;
      [best, improved] = [sequence, true];
      break;
    }
  }
  return best;
}
