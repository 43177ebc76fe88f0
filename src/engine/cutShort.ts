import type { Call } from "../provider/Call.ts";
import { errorDiagnostic } from "../provider/Reply.ts";
import type { RunResult } from "./RunResult.ts";

/**
 * A stopped run as a source may learn from it: without the configs that were accepted and never applied. If it was ended
 * at a `call` that held up other types, that call's config counts as refused, so that the next try is another.
 */
export function cutShort(run: RunResult, call?: Call): RunResult {
  const results = run.results.filter(({ stage, state }) => stage !== undefined || state !== null);
  const open = run.results.findLast((one) => one.node === call?.address && !results.includes(one));
  if (!open) return { ...run, results };
  const errors = [errorDiagnostic("It took too long")];
  return { ...run, results: [...results, { ...open, stage: call!.change ?? "plan", errors }], slowNode: open.node };
}
