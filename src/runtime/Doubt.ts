import { setTimeout as sleep } from "node:timers/promises";
import { saysCutOff, saysDown, saysTaken, saysUnsent } from "../driver/errorWords.ts";
import type { Keeper, Lead, Maker, SearchResult, Stored } from "../driver/Keeper.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { messageOf } from "../values/UsageError.ts";

/** How long a backend gets to finish a request that nobody waits for any more. */
const LATE_MS = 500;

/**
 * - `refused`: an ordinary error, which as a rule means that nothing was done.
 * - `lost`: the call is over, and did not say what it has made.
 * - `pending`: no answer came in time, so the backend may be at work even now.
 */
export type Outcome = "refused" | "lost" | "pending";

/** A create or update that did not cleanly succeed, and so may have left an object that no state of ours names. */
export interface Doubt {
  outcome: Outcome;
  /** Its config, as it may be shown. */
  shown: string;
  /** The errors that it ended with. */
  said?: string;
  lead?: Lead;
  /** Gives the lead by all that has been learnt of its type since. */
  relead?(): Lead | undefined;
  /** What came with the errors, and may be somebody else's object. It is never deleted. */
  suspect?: Stored;
}

/** What the errors of a call say of its effect. */
export function outcomeOf(said: string): Outcome {
  return saysCutOff(said) ? "pending" : /\bno resource state\b/i.test(said) ? "lost" : "refused";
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
  const { outcome, said = "", lead, suspect } = doubt;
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
  if (outcome === "pending") return "unknown";
  if (!suspect || result === "absent" || saysTaken(said)) return "absent";
  const mayExist = await keeper.exists(maker, type, suspect).catch((error: unknown) => isHiddenByOutage(doubt, error));
  return mayExist ? "unknown" : "absent";
}
