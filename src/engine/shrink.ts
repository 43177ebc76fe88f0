import type { Case } from "../config/Case.ts";

/** What a shrink may spend. */
export interface Effort {
  attempts: number;
  /** Candidates that hang are slow to try, so fewer of them are. */
  hangs: number;
}

export type ShrinkAttempt = { shows: boolean; hung: boolean } | "stop";

/** Greedy descent: moves to the first simpler candidate that still shows the fault, until none does or effort runs out. */
export async function shrink(
  start: Case,
  candidates: (sequence: Case) => Iterable<Case>,
  attempt: (candidate: Case) => Promise<ShrinkAttempt>,
  { attempts, hangs }: Effort,
): Promise<Case> {
  let best = start;
  const keyOf = ({ steps, configuration }: Case): string =>
    JSON.stringify([steps, configuration !== start.configuration && configuration]);
  const tried = new Set([keyOf(start)]);
  for (let improved = true; improved;) {
    improved = false;
    for (const sequence of candidates(best)) {
      if (tried.size === tried.add(keyOf(sequence)).size) continue;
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
