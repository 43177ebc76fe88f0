import type { Block } from "../values/Schema.ts";
import { fault, type Fault } from "./Fault.ts";
import { planChanges, type Plan } from "./planChanges.ts";

/** The two plans of a config that has just been applied. */
export interface Replan {
  unrefreshed: Plan;
  refreshed: Plan;
}

/** The fault, unless both plans are empty. */
export function perpetualDiff(block: Block, { unrefreshed, refreshed }: Replan): Fault | undefined {
  const plan = refreshed.action === "no-op" ? unrefreshed : refreshed;
  if (plan.action === "no-op") return undefined;
  const when =
    plan === unrefreshed
      ? "until a refresh"
      : unrefreshed.action === "no-op"
        ? "after a refresh"
        : "with or without a refresh";
  return fault("perpetual-diff", `The plan after apply is not empty ${when}: it would ${plan.action} the object`, {
    action: plan.action,
    violations: planChanges(block, plan),
    sides: ["state", "planned"],
  });
}
