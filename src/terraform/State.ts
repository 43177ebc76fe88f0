import type { GraphNode } from "../config/Graph.ts";
import { nameOf, type NodeName } from "../config/NodeName.ts";
import type { Stored } from "../driver/Keeper.ts";
import { copy } from "../values/copy.ts";
import { escapeKey } from "../values/escapeKey.ts";
import { hasUnknown, type Value } from "../values/Value.ts";
import type { Instance } from "./Instance.ts";
import { stateKey, type InstanceKey } from "./stateKey.ts";

export interface ResourceState {
  /** As it was last applied. */
  node: GraphNode;
  provider: string;
  instances: Map<InstanceKey, Instance>;
}

/** By the address of each node. */
export type State = Map<string, ResourceState>;

interface ResourceData {
  provider: string;
  dependencies: string[];
  primary: Stored | null;
  /** Old objects of create-before-destroy replacements, until they are deleted. */
  deposed: (Stored | null)[];
}

/** A state as plain data, by module path and then by `[data.]type.name[.index]`. The root module is `root`. */
export type StateData = Record<string, { resources: Record<string, ResourceData>; outputs: Record<string, Value> }>;

export function instancesIn(state: State): Instance[] {
  return [...state.values()].flatMap(({ instances }) => [...instances.values()]);
}

/** Drops what stands for nothing: instances with no object, and nodes with no instance. */
export function prune(state: State): void {
  for (const [address, { instances }] of state) {
    for (const [key, { stored, deposed }] of instances) if (!stored && deposed.length === 0) instances.delete(key);
    if (instances.size === 0) state.delete(address);
  }
}

/**
 * Moves `x` to `x.0` for a count above one, and back for a count of one. If both keys exist both are kept, and the plan
 * destroys the one that the count does not ask for. No other index is ever renumbered, since that would change identity.
 */
export function fixCountBoundary<T>(instances: Map<InstanceKey, T>, count: number): void {
  const [from, to] = count > 1 ? [undefined, 0] : [0, undefined];
  if (count === 0 || !instances.has(from) || instances.has(to)) return;
  instances.set(to, instances.get(from) as T).delete(from);
}

/** A copy, with the `outputs` that are known, by address. Two states are the same exactly if their data is `equal`. */
export function toStateData(state: State, outputs: [string, Value][]): StateData {
  const data: StateData = {};
  const moduleOf = ({ module }: NodeName): StateData[string] =>
    (data[module || "root"] ??= { resources: {}, outputs: {} });
  for (const { node, provider, instances } of state.values()) {
    for (const [key, { stored: primary, deposed }] of instances) {
      const resource = { provider, dependencies: node.dependencies.toSorted(), primary };
      moduleOf(node).resources[stateKey(node, key)] = { ...resource, deposed: deposed.map(({ stored }) => stored) };
    }
  }
  for (const [address, value] of outputs)
    if (!hasUnknown(value)) moduleOf(nameOf(address)).outputs[escapeKey(nameOf(address).name)] = value;
  return copy(data);
}
