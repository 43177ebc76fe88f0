import { perpetualDiff, replan } from "../lifecycle/replan.ts";
import { errorDiagnostic } from "../provider/Provider.ts";
import type { InputObject } from "../values/Input.ts";
import { toConfig } from "../values/toConfig.ts";
import { hasUnknown } from "../values/Value.ts";
import { blockOf } from "./blockOf.ts";
import type { Deployment } from "./Deployment.ts";
import { failedExpectations } from "./expectations.ts";
import { StackError } from "./Problem.ts";
import type { Slot } from "./Slot.ts";

/**
 * Checks one instance's expectations, and that its plan is empty. It is judged by the values that were applied, so no
 * fault of a dependency is laid at its door. If it is `disturbed`, what only a refresh shows is drift, and no fault.
 */
export async function testSlot(deployment: Deployment, slot: Slot, disturbed: boolean): Promise<void> {
  const { node, address, index } = slot;
  if (index === undefined || node.kind === "module") return;
  const { scope, setting, problems } = deployment;
  const [block, object] = [blockOf(node), scope.get(node, index)];
  const instance = node.type ? (await deployment.resource(slot)).primary : undefined;
  if (hasUnknown(object) || instance?.stored === null)
    throw new StackError("test", [errorDiagnostic("it has not been applied")]);
  const expect = scope.evaluate(node.expect, node, index) as InputObject;
  for (const fault of failedExpectations(block, expect, object)) problems.push({ node, address, fault });
  if (!instance?.stored) return;

  const { subject, stored } = instance;
  const config = deployment.input(slot);
  const plans = node.kind === "resource" ? await replan(instance, toConfig(block, config, "apply")) : undefined;
  const excused = slot.shifted || stored.tainted || (disturbed && plans?.unrefreshed.action === "no-op");
  const diff = plans && !excused && perpetualDiff(block, plans);
  if (diff) problems.push({ node, address, fault: diff });
  const seen = plans ? { subject, config, stored, state: instance.value, plans } : { subject, config, state: object };
  for (const fault of (await setting.observe?.(node, seen)) ?? [])
    problems.push({ node, address, fault, ofCandidate: true });
}
