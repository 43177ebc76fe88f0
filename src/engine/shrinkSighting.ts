import type { Case } from "../config/Case.ts";
import type { CaseSource } from "../generate/CaseSource.ts";
import { isCostly } from "../generate/costly.ts";
import { triggersOf } from "../generate/triggersOf.ts";
import { RULES } from "../rules/RULES.ts";
import type { Turn } from "../schedule/Turn.ts";
import { keysOf } from "./fingerprints.ts";
import { SHRINK, SHRINK_HANG } from "./generation.ts";
import type { Reruns } from "./Reruns.ts";
import type { Runner } from "./Runner.ts";
import type { RunResult, Sighting } from "./RunResult.ts";
import { shrink, type ShrinkAttempt } from "./shrink.ts";

/** Under a budget, the part of a type's time that may go to shrinking one warning. */
const WARNING_SHARE = 0.1;

interface ShrinkSetting {
  source: CaseSource;
  runner: Runner;
  reruns: Reruns;
  turn: Turn;
  /** The fault has been found before, with a trigger that this case lacks. */
  isKnown: boolean;
  /** Finds out whether the fault needs fresh processes to show. */
  isFresh(): Promise<boolean>;
  /** Takes every run that is made. */
  seen: RunResult[];
}

/** The case without the steps after the one that shows the fault. */
export function upTo(sequence: Case, step: number): Case {
  return step < sequence.steps.length - 1 ? { ...sequence, steps: sequence.steps.slice(0, step + 1) } : sequence;
}

/** The simplest case that still shows the fault with this `key`, as far as the limits allow. */
export function shrinkSighting(
  sequence: Case,
  sighting: Sighting,
  key: string,
  { source, runner, reruns, turn, isKnown, isFresh, seen }: ShrinkSetting,
): Promise<Case> {
  const triggers = triggersOf(sequence);
  // A case must not slip into another fault that looks the same.
  const slips = (candidate: Case): boolean | undefined =>
    RULES[sighting.rule].byTrigger &&
    ((isKnown && source.explains?.(candidate)) || triggersOf(candidate).some((one) => !triggers.includes(one)));
  const candidates = function* (current: Case): Iterable<Case> {
    yield upTo(current, sighting.step);
    for (const candidate of source.shrink?.(current, sighting) ?? []) if (!slips(candidate)) yield candidate;
  };
  let fresh: boolean | undefined;
  const until = sighting.severity === "warning" ? turn.usedMs + WARNING_SHARE * turn.shareMs : Infinity;
  const attempt = async (candidate: Case): Promise<ShrinkAttempt> => {
    if (runner.exhausted || turn.isLate || turn.usedMs > until) return "stop";
    fresh ??= await isFresh();
    const impatient = sighting.slow || isCostly(candidate);
    const run = await reruns.once(candidate, { fresh, impatient, optional: true }, sighting);
    seen.push(run);
    if (run.stopped) return "stop";
    const shows = run.sightings.some((other) => keysOf(other).includes(key));
    return { shows, hung: run.slowStep !== undefined || run.sightings.some(({ slow }) => slow) };
  };
  return shrink(sequence, candidates, attempt, sighting.slow ? SHRINK_HANG : SHRINK);
}
