import type { ReplyOf } from "../provider/METHODS.ts";
import { errorsIn } from "../provider/Reply.ts";
import { compatibilityViolations } from "../rules/compatibilityViolations.ts";
import { fault, Halt, type Fault, type Violation } from "../rules/Fault.ts";
import type { Plan } from "../rules/planChanges.ts";
import { Refusal } from "../rules/Refusal.ts";
import { unknownViolations, writeOnlyViolations } from "../rules/replyViolations.ts";
import type { Value } from "../values/Value.ts";
import { forbid, forbidUnlessLegacy, type Subject } from "./Subject.ts";

const INVALID = "The provider returned an invalid object after apply";

/** Core would not let the plan made at apply stand for the saved one. */
export class FinalPlanHalt extends Halt {}

/** Throws a `FinalPlanHalt` if the final plan breaks a promise of the saved one. No legacy reply is excused. */
export function judgeFinalPlan({ block }: Subject, saved: Plan, final: Plan): void {
  const isKept = (saved.action === "update" ? ["update", "no-op"] : ["create"]).includes(final.action);
  const problem = `the action changed from ${saved.action} to ${final.action}`;
  const changed = isKept ? [] : final.forcing.map((path): Violation => ({ path, message: problem }));
  const violations = changed.length > 0 ? changed : compatibilityViolations(block, saved.planned, final.planned);
  if (violations.length === 0) return;
  const sides: Fault["sides"] = changed.length > 0 ? undefined : ["saved plan", "final plan"];
  const message = "The provider produced an inconsistent final plan";
  throw new FinalPlanHalt(fault("inconsistent-final-plan", message, { violations, sides }));
}

/** Throws what core would make of an apply reply: a `Halt` for a broken rule, a `Refusal` for an ordinary error. */
export function judgeResult(subject: Subject, stage: string, planned: Value, reply: ReplyOf<"apply">): void {
  const { block } = subject.schema;
  const { state, legacy, diagnostics } = reply;
  forbid("inconsistent-result", INVALID, writeOnlyViolations(block, state));
  const errors = errorsIn(diagnostics);
  // Unknowns are an error even beside the provider's own, but partial state is not compared with the plan.
  forbid("inconsistent-result", INVALID, unknownViolations(block, state));
  if (errors.length > 0) throw new Refusal(stage, errors);
  if (stage === "destroy") {
    return forbid(
      "inconsistent-result",
      INVALID,
      state === null ? [] : [{ path: [], message: "a delete must return null" }],
    );
  }
  const message = "The provider produced an inconsistent result after apply";
  const violations = compatibilityViolations(block, planned, state);
  forbidUnlessLegacy(subject, legacy && state !== null, "inconsistent-result", message, violations, [
    "planned",
    "applied",
  ]);
}
