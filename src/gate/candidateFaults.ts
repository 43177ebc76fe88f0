import { fault, type Action, type Fault, type Violation } from "../rules/Fault.ts";
import { faultOf } from "../rules/faultOf.ts";
import { planChanges, type Plan } from "../rules/planChanges.ts";
import { Refusal } from "../rules/Refusal.ts";
import type { Block } from "../values/Schema.ts";
import { ValueError } from "../values/ValueError.ts";
import type { StateChange } from "./stateChanges.ts";

/** How much an action would hurt. */
const HARM: Record<Action, number> = { "no-op": 0, update: 1, create: 2, replace: 2 };

const wouldDo = (action: Action): string => (action === "no-op" ? "leaves it alone" : `would ${action} it`);

/** The fault for a candidate that could not load a release's state. */
export function upgradeError(error: unknown): Fault {
  const { words, detail, violations, message } = faultOf(error);
  const why = error instanceof Refusal ? "" : `. ${message}`;
  return fault("upgrade-error", `The candidate cannot load the release's state${why}`, { words, detail, violations });
}

/** The fault for a candidate that fails where the release does not. */
export function candidateError(error: unknown): Fault {
  if (error instanceof ValueError) {
    const violations = [{ path: error.path, message: error.problem }];
    return fault("shadow-mismatch", "The candidate refuses a config that the release accepts", {
      cause: "validate",
      violations,
    });
  }
  if (!(error instanceof Refusal)) return faultOf(error);
  const { stage, errors, message: detail } = error;
  const message =
    stage === "validate"
      ? "refuses a config that the release accepts"
      : `fails at ${stage}, where the release succeeds`;
  const violations = errors
    .filter(({ path }) => path.length > 0)
    .map(({ path, summary }) => ({ path, message: summary }));
  return fault("shadow-mismatch", `The candidate ${message}`, {
    cause: stage,
    words: violations.length > 0 ? undefined : errors[0]?.summary,
    detail,
    violations,
  });
}

/** The fault, if the candidate would do more to an existing object than the release would. */
export function upgradeDiff(block: Block, release: Action, plan: Plan): Fault | undefined {
  if (HARM[plan.action] <= HARM[release]) return undefined;
  return fault(
    "upgrade-diff",
    `The candidate would ${plan.action} an existing object, where the release ${wouldDo(release)}`,
    {
      cause: plan.action,
      action: plan.action,
      violations: planChanges(block, plan),
      sides: ["upgraded state", "planned"],
    },
  );
}

/** The fault for a candidate that cannot import what the release can. */
export function importError(error: unknown): Fault {
  if (!(error instanceof Refusal)) return candidateError(error);
  const message = "The candidate cannot import and plan an object, where the release can";
  return fault("import-diff", message, { cause: "import failed", detail: error.message });
}

/** The fault, if the candidate's plan would do more to an object that it has imported than the release's would. */
export function importDiff(release: Action, action: Action, violations: Violation[]): Fault[] {
  if (violations.length === 0 || HARM[action] <= HARM[release]) return [];
  const message = `After an import the candidate would ${action} the object, where the release ${wouldDo(release)}`;
  return [fault("import-diff", message, { action, violations, sides: ["imported", "planned"] })];
}

/** The faults for values that an output or another resource would see change, though the plan is empty. */
export function changedValues(changes: StateChange[]): Fault[] {
  const [slight, real] = [changes.filter((one) => one.slight), changes.filter((one) => !one.slight)];
  const sides: Fault["sides"] = ["release", "candidate"];
  return [
    fault("shadow-mismatch", "The candidate gives other values than the release", {
      cause: "values",
      violations: real,
      sides,
    }),
    fault("shadow-mismatch", "The candidate has null where the release has an empty or zero value, or the reverse", {
      severity: "warning",
      cause: "null or empty",
      violations: slight,
      sides,
    }),
  ].filter(({ violations }) => violations.length > 0);
}
