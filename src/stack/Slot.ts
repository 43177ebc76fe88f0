import { inModule } from "../config/parseAddress.ts";
import type { Instance } from "../lifecycle/Instance.ts";
import type { Plan } from "../lifecycle/planChange.ts";
import type { Carried } from "../provider/Provider.ts";
import type { Action } from "../rules/Fault.ts";
import type { ValueObject } from "../values/Value.ts";
import type { Graph, Node } from "./Graph.ts";
import { fixCountBoundary, moduleOf, type State } from "./State.ts";
import { formatInstance, formatKey, parseKey } from "./stateKey.ts";

/** One instance in one apply: wanted by the config, or only left in the state. The plan fills in the rest. */
export interface Slot {
  node: Node;
  address: string;
  key: string;
  /** Its `count.index`. Unset if the config no longer wants it. */
  index?: number;
  action?: Action | "delete" | "read";
  plan?: Plan;
  /** What a delete is to carry. */
  carried?: Carried;
  /** The config that was planned. */
  config?: ValueObject;
  /** A value that it refers to came out otherwise than planned, as core lets a legacy provider's do. */
  shifted?: boolean;
}

/** Fixes the count boundary of every resource, and gives the slots by the address of their node. */
export function slotsOf(graph: Graph, state: State<Instance>): Map<string, Slot[]> {
  const slots = new Map<string, Slot[]>();
  const wanted = new Set<string>();
  for (const node of graph) {
    const { module, type, name, count } = node;
    if (type) fixCountBoundary(moduleOf(state, module), node, count);
    const own = Array.from({ length: count }, (_, index): Slot => {
      const key = { type, name, index: count > 1 ? index : undefined };
      return { node, address: type ? formatInstance(module, key) : node.address, key: formatKey(key), index };
    });
    for (const { address } of own) wanted.add(address);
    slots.set(node.address, own);
  }
  const nodes = new Map(graph.map((node) => [node.address, node]));
  for (const [module, { resources }] of state) {
    for (const [key, { primary }] of resources) {
      const parsed = parseKey(key);
      const node = nodes.get(inModule(module, `${parsed.type}.${parsed.name}`)) as Node;
      const address = (primary.subject.address = formatInstance(module, parsed));
      if (!wanted.has(address)) slots.get(node.address)?.push({ node, address, key });
    }
  }
  return slots;
}
