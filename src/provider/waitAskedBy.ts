import { leavesOf, type Input } from "../values/Input.ts";
import type { Call } from "./Call.ts";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const PART = /(\d+(?:\.\d+)?)(ms|s|m|h)/g;
const DURATION = new RegExp(`^(?:${PART.source})+$`);
/** Anything longer is a lifetime or a period, and nothing that a call waits out. */
const MAX_WAIT_MS = 3_600_000;

function durationMs(leaf: Input): number {
  if (typeof leaf !== "string" || !DURATION.test(leaf)) return 0;
  return [...leaf.matchAll(PART)].reduce((sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit!]!, 0);
}

/** The longest duration, such as `"1m30s"`, in the config or the state that a call is given. It may be a pause. */
export function waitAskedBy({ request }: Call): number {
  return leavesOf(request as Input)
    .map(durationMs)
    .reduce((longest, ms) => (ms > longest && ms <= MAX_WAIT_MS ? ms : longest), 0);
}
