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
