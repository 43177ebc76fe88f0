import { fault, type Fault } from "../rules/Fault.ts";
import { copy } from "../values/copy.ts";
import { messageOf } from "../values/UsageError.ts";
import type { Deployment } from "./Deployment.ts";
import type { SavedPlan } from "./planGraph.ts";
import type { InvariantContext, TypeHooks } from "./TypeHooks.ts";

/** A fault for each of the user's invariants that returns false or throws. */
async function brokenInvariants({ invariants = {} }: TypeHooks, context: InvariantContext): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const [name, holds] of Object.entries(invariants)) {
    let detail: string | undefined;
    try {
      if ((await holds(copy(context))) !== false) continue;
    } catch (error) {
      detail = messageOf(error);
    }
    const violations = [{ path: [], message: "breaks the invariant", expected: context.config, actual: context.state }];
    faults.push(
      fault("invariant", `The invariant "${name}" does not hold`, {
        cause: name,
        detail,
        violations,
        sides: ["config", "state"],
      }),
    );
  }
  return faults;
}

/** Holds each object that an apply has changed, and each data source, to the invariants of its type. */
export async function checkInvariants(deployment: Deployment, { changes, scope }: SavedPlan): Promise<void> {
  const { hooks, components } = deployment.setting;
  for (const change of changes) {
    const { node, address, config, plan } = change;
    if (!config || plan?.action === "no-op" || !hooks(node.type).invariants) continue;
    const seen = plan ? { action: plan.action, prior: plan.prior, planned: plan.planned } : null;
    const context = { config, state: scope.get(change).$value, plan: seen } as InvariantContext;
    const faults = await components.outside({ type: node.type, address }, () =>
      brokenInvariants(hooks(node.type), context),
    );
    for (const found of faults) deployment.report(change, found);
  }
}
