import type { NodeName } from "../config/NodeName.ts";
import { formatPath } from "../values/Path.ts";

/** Tells the instances of one node apart: an index, a key of `forEach`, or nothing for the only one. */
export type InstanceKey = number | string | undefined;

/** An instance's key within its module's state: `[data.]type.name[.index]`, or with `["key"]` at the end. */
export function stateKey({ type, name }: Pick<NodeName, "type" | "name">, key: InstanceKey): string {
  return typeof key === "number" ? `${type}.${name}.${key}` : instanceAddress(`${type}.${name}`, key);
}

/** The address of an instance as Terraform writes it. */
export function instanceAddress(node: string, key: InstanceKey): string {
  return key === undefined ? node : node + formatPath([typeof key === "number" ? key : { key }]);
}
