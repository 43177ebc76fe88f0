import type { Carried, DiffReply, ObjectState } from "../provider/Provider.ts";
import type { Action } from "../rules/Fault.ts";
import type { Path } from "../values/Path.ts";
import type { Value } from "../values/Value.ts";
import { decideAction } from "./decideAction.ts";
import { planViolations } from "./planViolations.ts";
import { proposeNew } from "./proposeNew.ts";
import { accepted } from "./Refusal.ts";
import { writeOnlyViolations } from "./replyViolations.ts";
import { forbid, forbidUnlessLegacy, type Subject } from "./Subject.ts";

export interface Plan extends Carried {
  action: Action;
  prior: Value;
  /** The object as it will be. For a replacement, the new object. */
  planned: Value;
  /** The provider's first answer, planned from the prior object. It shows why there is a change. */
  changed: Value;
  /** The paths that force a replacement. */
  forcing: Path[];
}

const INVALID = "The provider produced an invalid plan";

/** One plan call. */
async function diff(subject: Subject, prior: ObjectState, config: Value): Promise<DiffReply> {
  const { provider, type, address, schema } = subject;
  const proposed = proposeNew(schema.block, prior.state, config);
  const request = {
    type,
    address,
    prior: prior.state,
    proposed,
    config,
    private: prior.private,
    identity: prior.identity,
  };
  const reply = accepted(config === null ? "destroy" : "plan", await provider.diff(request));
  forbid("invalid-plan", INVALID, writeOnlyViolations(schema.block, reply.planned));
  return reply;
}

/** Plans a config against an object, or against none, with every check that core makes. */
export async function planChange(subject: Subject, object: ObjectState | null, config: Value): Promise<Plan> {
  const { block } = subject.schema;
  const prior = object?.state ?? null;
  const first = await diff(subject, object ?? { state: null, private: "", identity: null }, config);
  const violations = planViolations(block, prior, config, first.planned);
  forbidUnlessLegacy(subject, first.legacy, "invalid-plan", INVALID, violations, ["config", "planned"]);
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
