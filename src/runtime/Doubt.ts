import { setTimeout as sleep } from "node:timers/promises";
import { saysCutOff, saysDown, saysNoState, saysServerError, saysTaken, saysUnsent } from "../driver/errorWords.ts";
import type { Keeper, Lead, Maker, Mark, SearchResult, Stored } from "../driver/Keeper.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { messageOf } from "../values/UsageError.ts";

/** How long a backend gets to finish a request that nobody waits for any more. */
const LATE_MS = 500;

/**
 * - `refused`: an ordinary error, which as a rule means that nothing was done.
 * - `failed`: a server error. Most are refusals too, and some come after the work is done.
 * - `lost`: the call is over, and did not say what it has made.
 * - `pending`: no answer came in time, so the backend may be at work even now.
 */
export type Outcome = "refused" | "failed" | "lost" | "pending";

/** A create or update that did not cleanly succeed, and so may have left an object that no state of ours names. */
export interface Doubt {
  outcome: Outcome;
  /** Its config, as it may be shown. */
  shown: string;
  /** The errors that it ended with. */
  said?: string;
  /** We ended the call, for the time budget. */
  outOfTime?: boolean;
  lead?: Lead;
  /** Gives the lead by all that has been learnt of its type since. */
  relead?(): Lead | undefined;
  /** What came with the errors, and may be somebody else's object. */
  suspect?: Stored;
  /** The suspect is deleted only if the backend's copy has this. */
  mark?: Mark;
}

/** What the errors of a call say of its effect. */
export function outcomeOf(said: string): Outcome {
  if (saysCutOff(said)) return "pending";
  return saysNoState(said) ? "lost" : saysServerError(said) ? "failed" : "refused";
}

/** True if the call was answered with an error, which as a rule means that nothing was done. */
export function isRefused({ outcome }: Doubt): boolean {
  return outcome === "refused" || outcome === "failed";
}

/** True if the call returned a state that may be ours, and is not just that of the object which had the name. */
export function hasOpenSuspect({ suspect, mark, said = "" }: Doubt): boolean {
  return suspect !== undefined && (mark !== undefined || !saysTaken(said));
}

/** True if a call that was refused had reached a backend, which has failed since and so can confirm nothing. */
export function isHiddenByOutage({ said = "" }: Doubt, error: unknown): boolean {
  return !saysUnsent(said) && (error instanceof ProviderFailure || saysDown(messageOf(error)));
}

/**
 * Destroys what the call has left, if that is ours and can be found. It is `unknown` if the user must look for it.
 * While the object `isMissing`, deletes are tried where no read finds it.
 */
export async function resolveDoubt(
  doubt: Doubt,
  keeper: Keeper,
  maker: Maker,
  type: string,
  isMissing: boolean,
): Promise<SearchResult> {
  const { outcome, said, lead, suspect, mark } = doubt;
  if (suspect && mark && (await keeper.searcher?.claims(maker, type, suspect, mark).catch(() => false)))
    return keeper.tearDown(maker, type, suspect).then(
      () => "destroyed",
      () => suspect,
    );
  // A refusal gets only the one delete that its create has set aside.
  const blind = !isMissing ? 0 : outcome === "refused" ? 1 : Infinity;
  const follow = async (): Promise<SearchResult> => {
    if (!lead || !keeper.searcher) return "unknown";
    // A process that was asked to stop may fail whatever it is asked.
    if (outcome === "pending") await maker.renew().catch(() => {});
    return keeper.searcher.follow(maker, type, lead, blind).catch(() => "unknown");
  };
  const isFound = (result: SearchResult): boolean => result !== "absent" && result !== "unknown";
  let result = await follow();
  if (lead && outcome === "pending" && !isFound(result)) result = await sleep(LATE_MS).then(follow);
  if (isFound(result) || outcome === "lost") return result;
  // What never answered may be at work for any length of time.
  if (outcome === "pending") return said === undefined ? "unknown" : result;
  if (result === "absent") return result;
  if (!suspect || !hasOpenSuspect(doubt)) return outcome === "failed" && !suspect ? "unknown" : "absent";
  const mayExist = await keeper.exists(maker, type, suspect).catch((error: unknown) => isHiddenByOutage(doubt, error));
  return mayExist ? "unknown" : "absent";
}
