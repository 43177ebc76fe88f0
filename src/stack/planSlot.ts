import { readDataSource } from "../lifecycle/loadObject.ts";
import { toStored } from "../lifecycle/Stored.ts";
import { ValueError } from "../values/ValueError.ts";
import { escapeKey } from "../values/escapeKey.ts";
import { MAX_DEPTH, toInput } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import { hasUnknown, unknown, unwrap, type Value, type ValueObject } from "../values/Value.ts";
import { blockOf } from "./blockOf.ts";
import type { Deployment } from "./Deployment.ts";
import { validateProvisioners } from "./provision.ts";
import { MAX_VALUE_LENGTH } from "./Scope.ts";
import type { Slot } from "./Slot.ts";
import { moduleOf } from "./State.ts";

/** Works out an output or an input. */
export function evaluateValue(deployment: Deployment, slot: Slot, phase: "plan" | "apply"): void {
  const { node } = slot;
  const config = deployment.config(slot, phase);
  const value = unwrap(config.value ?? null);
  if (JSON.stringify(value).length > MAX_VALUE_LENGTH)
    throw new ValueError(`a value may have at most ${MAX_VALUE_LENGTH} characters`);
  try {
    toInput(value);
  } catch {
    throw new ValueError(`a value may nest at most ${MAX_DEPTH} levels deep`);
  }
  deployment.scope.set(node, 0, { value });
  if (node.declaration.manifest.kind === "Output")
    moduleOf(deployment.state, node.module).outputs.set(escapeKey(node.name), value);
}

/** Reads a data source into the state. */
export async function readSlot(deployment: Deployment, slot: Slot, config: ValueObject): Promise<void> {
  const { primary } = await deployment.resource(slot);
  await primary.validate(config);
  const state = await readDataSource(primary.subject, config);
  primary.restore(toStored(primary.subject.schema, { state, private: "", identity: null }, false));
  deployment.scope.set(slot.node, slot.index as number, state);
}

/** Refreshes and plans one instance, and fills in its slot. `waits` says that a dependency has a change pending. */
export async function planSlot(deployment: Deployment, slot: Slot, waits: boolean): Promise<void> {
  const { node, index } = slot;
  if (!node.type) {
    if (node.kind === "value") evaluateValue(deployment, slot, "plan");
    slot.action = waits ? "read" : "no-op";
    return;
  }
  const { primary } = await deployment.resource(slot);
  if (node.kind === "data") primary.restore(null);
  else await primary.refresh();
  if (index === undefined) {
    slot.carried = await primary.planDestroy();
    slot.action = slot.carried ? "delete" : "no-op";
    return;
  }
  const config = (slot.config = deployment.config(slot, "plan"));
  if (node.kind === "resource") {
    slot.plan = await primary.plan(config);
    await validateProvisioners(slot, deployment.setting.components);
    slot.action = slot.plan.action;
    deployment.scope.set(node, index, slot.action === "no-op" ? primary.value : slot.plan.planned);
  } else if (waits || hasUnknown(config)) {
    await primary.validate(config);
    const { attributes } = blockOf(node);
    const open = (value: Value, name: string): Value =>
      value === null && attributes[name]?.computed ? unknown() : value;
    slot.action = "read";
    deployment.scope.set(node, index, mapObject(config, open));
  } else {
    await readSlot(deployment, slot, config);
    slot.action = "no-op";
  }
}
