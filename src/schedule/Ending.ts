/** A limit on applies that leaves a type fewer generated sequences than this has left it unchecked. */
export const FEWEST_SEQUENCES = 5;

/** Why a loop ends early. */
export interface Ending {
  reason: string;
  /** After this many sequences nothing is missing, since the user has said how much is enough. Default: all. */
  needs?: number;
}

export const OUT_OF_TIME: Ending = { reason: "the time budget ran out", needs: 1 };
export const OUT_OF_APPLIES: Ending = { reason: "the limit on applies was reached", needs: FEWEST_SEQUENCES };

/** How far a loop has come with its generated sequences. */
export interface Reach {
  runs: number;
  finished: number;
  /** It has yet to create its type. */
  isSearching: boolean;
  /** Some sequence has ended, if only a given one. */
  isReached: boolean;
}

/** What an early end has left unchecked, if anything. */
export function missedBy(
  ending: Ending | undefined,
  { runs, finished, isSearching, isReached }: Reach,
): string | undefined {
  if (!ending) return undefined;
  const { reason, needs = Infinity } = ending;
  if (ending === OUT_OF_TIME && !isReached) return `Not reached: ${reason}.`;
  if (ending === OUT_OF_TIME && isSearching) return `No config that works had been found yet when ${reason}.`;
  const isEnough = needs !== Infinity && finished >= Math.min(runs, needs);
  return isEnough ? undefined : `Ended after ${finished} of ${runs} sequences: ${reason}.`;
}
