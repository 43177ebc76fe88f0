import type { Stored } from "../lifecycle/Stored.ts";
import { hasUnknown, type Value } from "../values/Value.ts";
import { formatKey, type StateKey } from "./stateKey.ts";

/** The place of one object, which may be empty. An `Instance` is one. */
export interface Holder {
  readonly stored: Stored | null;
}

export interface ResourceState<H = Holder> {
  provider: string;
  dependencies: string[];
  primary: H;
  /** Old objects of create-before-destroy replacements, until they are deleted. */
  deposed: H[];
}

export interface ModuleState<H = Holder> {
  /** By `[data.]type.name[.index]`. */
  resources: Map<string, ResourceState<H>>;
  outputs: Map<string, Value>;
}

/** By module path, which is empty for the root. */
export type State<H = Holder> = Map<string, ModuleState<H>>;

/** A state as plain data, by module path. The root module is `root`. */
export type StateData = Record<
  string,
  { resources: Record<string, ResourceState<Stored | null>>; outputs: Record<string, Value> }
>;

/** A module's state, which is added if need be. */
export function moduleOf<H>(state: State<H>, path: string): ModuleState<H> {
  if (!state.has(path)) state.set(path, { resources: new Map(), outputs: new Map() });
  return state.get(path) as ModuleState<H>;
}

/** Drops what stands for nothing: empty places, unknown outputs, repeated dependencies, modules with nothing left. */
export function prune(state: State): void {
  for (const [path, { resources, outputs }] of state) {
    for (const [key, resource] of resources) {
      resource.deposed = resource.deposed.filter(({ stored }) => stored);
      resource.dependencies = [...new Set(resource.dependencies)];
      if (!resource.primary.stored && resource.deposed.length === 0) resources.delete(key);
    }
    for (const [name, value] of outputs) if (hasUnknown(value)) outputs.delete(name);
    if (resources.size + outputs.size === 0) state.delete(path);
  }
}

/**
 * Moves `x` to `x.0` for a count above one, and back for a count of one. If both keys exist both are kept, and the plan
 * destroys the one that the count does not ask for. No other index is ever renumbered, since that would change identity.
 */
export function fixCountBoundary({ resources }: ModuleState, { type, name }: StateKey, count: number): void {
  const [bare, first] = [formatKey({ type, name }), formatKey({ type, name, index: 0 })];
  const [from, to] = count > 1 ? [bare, first] : [first, bare];
  const resource = resources.get(from);
  if (count === 0 || !resource || resources.has(to)) return;
  resources.delete(from);
  resources.set(to, resource);
}

/** A copy in which the order of dependencies is fixed, so that two states are the same exactly if their data is `equal`. */
export function toStateData(state: State): StateData {
  const data: StateData = {};
  for (const [path, { resources, outputs }] of state) {
    const module = (data[path || "root"] = {
      resources: {},
      outputs: Object.fromEntries(outputs),
    } as StateData[string]);
    for (const [key, { provider, dependencies, primary, deposed }] of resources) {
      module.resources[key] = {
        provider,
        dependencies: dependencies.toSorted(),
        primary: primary.stored,
        deposed: deposed.map(({ stored }) => stored),
      };
    }
  }
  return data;
}
