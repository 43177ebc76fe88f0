import { fault, type Fault } from "../rules/Fault.ts";
import type { Block } from "../values/Schema.ts";
import type { ValueObject } from "../values/Value.ts";
import type { Instance } from "./Instance.ts";
import type { Plan } from "./planChange.ts";
import { planChanges } from "./planChanges.ts";

/** The two plans of a config that has just been applied. */
export interface Replan {
  unrefreshed: Plan;
  refreshed: Plan;
}

export async function replan(instance: Instance, config: ValueObject): Promise<Replan> {
  const unrefreshed = await instance.plan(config);
  await instance.refresh();
  return { unrefreshed, refreshed: await instance.plan(config) };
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
