import { errorsIn, type ReplyOf } from "../provider/Provider.ts";
import type { Violation } from "../rules/Fault.ts";
import type { Value } from "../values/Value.ts";
import { compatibilityViolations } from "./compatibilityViolations.ts";
import type { Plan } from "./planChange.ts";
import { Refusal, type Stage } from "./Refusal.ts";
import { unknownViolations, writeOnlyViolations } from "./replyViolations.ts";
import { forbid, forbidUnlessLegacy, type Subject } from "./Subject.ts";

const INVALID = "The provider returned an invalid object after apply";

/** Throws if core would not let the plan made at apply stand for the saved one. No legacy reply is excused. */
export function judgeFinalPlan({ schema }: Subject, saved: Plan, final: Plan): void {
  const message = "The provider produced an inconsistent final plan";
  const kept = saved.action === "update" ? ["update", "no-op"] : ["create"];
  if (!kept.includes(final.action)) {
    const problem = `the action changed from ${saved.action} to ${final.action}`;
    forbid(
      "inconsistent-final-plan",
      message,
      final.forcing.map((path): Violation => ({ path, message: problem })),
    );
  }
  const violations = compatibilityViolations(schema.block, saved.planned, final.planned);
  forbid("inconsistent-final-plan", message, violations, ["saved plan", "final plan"]);
}

/** Throws what core would make of an apply reply: a `Halt` for a broken rule, a `Refusal` for an ordinary error. */
export function judgeResult(subject: Subject, stage: Stage, planned: Value, reply: ReplyOf<"apply">): void {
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
