import { compatibilityViolations } from "../lifecycle/compatibilityViolations.ts";
import type { Plan } from "../lifecycle/planChange.ts";
import { Refusal } from "../lifecycle/Refusal.ts";
import { errorDiagnostic } from "../provider/Provider.ts";
import { Halt } from "../rules/Fault.ts";
import type { ValueObject } from "../values/Value.ts";
import { blockOf } from "./blockOf.ts";
import type { Deployment } from "./Deployment.ts";
import type { ManifestOf } from "./Manifest.ts";
import { evaluateValue, readSlot } from "./planSlot.ts";
import { StackError } from "./Problem.ts";
import { provision } from "./provision.ts";
import type { Slot } from "./Slot.ts";

/** Carries out all of a slot's plan but its deletes. A replaced object is gone by now, or is deposed here. */
export async function applySlot(deployment: Deployment, slot: Slot): Promise<void> {
  const { node, index, action } = slot;
  // With no action, its plan failed on the shadow side alone.
  if (index === undefined || !action || node.kind === "module") return;
  if (node.kind === "value") return evaluateValue(deployment, slot, "apply");
  const config = deployment.config(slot, "apply");
  if (node.kind === "data") return action === "read" ? readSlot(deployment, slot, config) : undefined;

  const { scope, setting } = deployment;
  const resource = await deployment.resource(slot);
  const old = resource.primary;
  slot.shifted = compatibilityViolations(blockOf(node), slot.config as ValueObject, config).length > 0;
  if (action === "replace" && old.stored) {
    resource.primary = await deployment.instance(slot);
    resource.deposed.push(old);
  }
  const { primary } = resource;
  const plan = slot.plan as Plan;
  if (node.altered || deployment.written.has(primary)) {
    const { config: declared } = (node.declaration.manifest as ManifestOf<"Resource">).spec;
    deployment.written.set(primary, deployment.config({ ...slot, node: { ...node, config: declared } }, "apply"));
  }
  try {
    await primary.apply(action === "replace" ? { ...plan, action: "create" } : plan, config);
  } catch (error) {
    if (primary !== old && !primary.stored) resource.primary = resource.deposed.pop() as typeof old;
    if (!(slot.shifted && error instanceof Halt && error.fault.rule === "inconsistent-final-plan")) throw error;
    throw new StackError("final plan", [errorDiagnostic("a value that the config refers to is not what was planned")]);
  }
  if (action !== "no-op") scope.set(node, index, primary.value);
  if (action !== "create" && action !== "replace") return;
  await provision(slot, primary.value, (input) => scope.evaluate(input, node, index), setting).catch(
    (error: unknown) => {
      primary.taint();
      throw error;
    },
  );
}

/**
 * Carries out the deletes of a slot that come before the creates or, if `late`, after them. A backend may rightly refuse
 * one while the object is `needed` by another that stays.
 */
export async function deleteSlot(deployment: Deployment, slot: Slot, late: boolean, needed: boolean): Promise<void> {
  const { node, action, plan, carried } = slot;
  if (node.kind !== "resource") return;
  const { primary, deposed } = await deployment.resource(slot);
  try {
    for (const old of late ? deposed : []) await old.destroy();
    if (late !== node.createBeforeDestroy) return;
    if (action === "delete") await primary.destroy(carried);
    else if (action === "replace" && !late) await primary.destroy({ private: (plan as Plan).private, identity: null });
  } catch (error) {
    throw needed && error instanceof Refusal && error.stage === "destroy"
      ? new StackError("destroy", error.errors)
      : error;
  }
}
