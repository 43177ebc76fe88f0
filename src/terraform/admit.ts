import { nameOf } from "../config/NodeName.ts";
import type { Owner } from "../provider/Call.ts";
import { errorDiagnostic } from "../provider/Reply.ts";
import { Refusal } from "../rules/Refusal.ts";
import { schemaOf, type Block } from "../values/Schema.ts";
import type { ValueObject } from "../values/Value.ts";
import type { Deployment } from "./Deployment.ts";
import type { InstanceChange } from "./InstanceChange.ts";

/** The stage of a config that was never sent, since its object may be somebody else's. */
export const SAFETY = "safety";

/** Throws a `Refusal` unless a create or an update may be sent. */
export async function admit(
  deployment: Deployment,
  change: InstanceChange,
  owner: Owner,
  written: () => ValueObject,
): Promise<void> {
  const { setting, state, handedOver } = deployment;
  if (!setting.admit) return;
  const { type, declared } = change.node;
  const { name: provider, candidate } = setting.providerOf(type, declared);
  const blockAt = (address: string): Block | undefined => {
    const node = state.get(address)?.node.declared ?? setting.parents?.configuration[address];
    if (!node || nameOf(address).kind !== "resource") return undefined;
    const other = nameOf(address).type;
    return schemaOf(setting.providerOf(other, node).schema, other)?.block;
  };
  const admission = { change, owner, written, provider, handedOver: handedOver && candidate !== undefined, blockAt };
  const doubt = await setting.components.outside({ type, address: change.address }, () => setting.admit?.(admission));
  if (doubt === undefined) return;
  throw new Refusal(SAFETY, [errorDiagnostic(`The object may be somebody else's: ${doubt}`)], true);
}
