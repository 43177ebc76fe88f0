/** What a shrink may spend. */
export interface Effort {
  attempts: number;
  /** Candidates that hang are slow to try, so fewer of them are. */
  hangs: number;
}

export interface Attempt<R> {
  /** Set if the candidate still shows the fault. */
  result?: R;
  hung?: boolean;
}

/** Greedy descent: moves to the first simpler candidate that still shows the fault, until none does or effort runs out. */
export async function shrink<C, R>(
  start: { sequence: C; result: R },
  candidates: (sequence: C) => Iterable<C>,
  attempt: (candidate: C) => Promise<Attempt<R> | "stop">,
  effort: Effort,
): Promise<{ sequence: C; result: R }> {
  let best = start;
  let { attempts, hangs } = effort;
  const tried = new Set([JSON.stringify(start.sequence)]);
  for (let improved = true; improved;) {
    improved = false;
    for (const sequence of candidates(best.sequence)) {
      if (tried.size === tried.add(JSON.stringify(sequence)).size) continue;
      const outcome = attempts-- > 0 && hangs > 0 ? await attempt(sequence) : "stop";
      if (outcome === "stop") return best;
      if (outcome.hung) hangs--;
      if (outcome.result === undefined) continue;
      best = { sequence, result: outcome.result };
      improved = true;
      break;
    }
  }
  return best;
}
