import type { Node } from "../config/Configuration.ts";
import type { Carried, DiffReply, ObjectState } from "../provider/Reply.ts";
import type { Plan } from "../rules/planChanges.ts";
import { planViolations } from "../rules/planViolations.ts";
import { accepted } from "../rules/Refusal.ts";
import { writeOnlyViolations } from "../rules/replyViolations.ts";
import type { Value } from "../values/Value.ts";
import { decideAction } from "./decideAction.ts";
import { ignoreChanges } from "./ignoreChanges.ts";
import { proposeNew } from "./proposeNew.ts";
import { forbid, forbidUnlessLegacy, send, type Subject } from "./Subject.ts";

const INVALID = "The provider produced an invalid plan";

/** One plan call. */
async function diff(subject: Subject, prior: ObjectState, config: Value): Promise<DiffReply> {
  const proposed = proposeNew(subject.block, prior.state, config);
  const request = { prior: prior.state, proposed, config, private: prior.private, identity: prior.identity };
  const reply = accepted(config === null ? "destroy" : "plan", await send(subject, "diff", request));
  forbid("invalid-plan", INVALID, writeOnlyViolations(subject.block, reply.planned));
  return reply;
}

/** Plans a config against an object, or against none, with every check that core makes. */
export async function planChange(
  subject: Subject,
  object: ObjectState | null,
  config: Value,
  ignored?: Node["ignoreChanges"],
): Promise<Plan> {
  const { block } = subject;
  const prior = object?.state ?? null;
  const kept = ignored && prior !== null ? ignoreChanges(block, ignored, prior, config) : config;
  const first = await diff(subject, object ?? { state: null, private: "", identity: null }, kept);
  const violations = planViolations(block, prior, kept, first.planned);
  forbidUnlessLegacy(subject, first.legacy, "invalid-plan", INVALID, violations, ["config", "planned"]);
  // A legacy provider may plan a change that the config it was given does not ask for.
  if (ignored && prior !== null && first.legacy)
    first.planned = ignored === "all" ? prior : ignoreChanges(block, ignored, prior, first.planned);
  const { action, forcing, violations: unresolved } = decideAction(block, prior, first.planned, first.requiresReplace);
  forbid("invalid-plan", INVALID, unresolved);
  // Core does not hold this second answer to the config. A bad one shows when the create is planned again at apply.
  const last = action === "replace" ? await diff(subject, { ...first, state: null }, config) : first;
  return {
    action,
    prior,
    planned: last.planned,
    changed: first.planned,
    forcing,
    private: last.private,
    identity: last.identity,
  };
}

/** Plans a destroy, if the provider wants that, and gives what the delete is to carry. */
export async function planDestroy(subject: Subject, object: ObjectState): Promise<Carried> {
  if (!subject.planDestroy) return { private: object.private, identity: null };
  const { planned, private: bytes, identity } = await diff(subject, object, null);
  forbid("invalid-plan", INVALID, planned === null ? [] : [{ path: [], message: "a destroy must be planned as null" }]);
  return { private: bytes, identity };
}
