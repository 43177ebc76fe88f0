import type { Graph, Node } from "./Graph.ts";
import type { StackStep } from "./StackCase.ts";

/** The most instances that a node can have, given what a step has left of those that it depends on. */
function room(node: Node, before: Map<string, Node>, after: Map<string, Node>, removed: Set<string>): number {
  const shrunk = node.dependencies.filter((address) => after.get(address)!.count < before.get(address)!.count);
  const needed = new Set(node.dependencies);
  const links = [...node.links.values()].filter(({ target }) => needed.has(target));
  const splats = new Set(links.flatMap(({ target, instance }) => (instance === "*" ? [target] : [])));
  if (shrunk.some((address) => removed.has(address) || (after.get(address)!.count === 0 && !splats.has(address))))
    return 0;
  return links.reduce((most, { target, instance = 0 }) => {
    const { count } = after.get(target) as Node;
    if (instance === "count.index") return Math.min(most, count);
    return instance === "*" || instance < count ? most : 0;
  }, Infinity);
}

/**
 * The stack as a step has it. Every node stays, for the order of destroys, but one that is removed has a count of 0. So
 * has one that needs an instance which is gone.
 */
export function alterGraph(graph: Graph, { remove = [], count = {}, config = {} }: StackStep): Graph {
  if (remove.length + Object.keys(count).length + Object.keys(config).length === 0) return graph;
  const before = new Map(graph.map((node) => [node.address, node]));
  const after = new Map<string, Node>();
  const removed = new Set(remove);
  for (const node of graph) {
    const { address, dependencies } = node;
    const own = removed.has(address) ? 0 : Math.min(count[address] ?? node.count, room(node, before, after, removed));
    const altered =
      own !== node.count || address in config || dependencies.some((other) => after.get(other)?.altered === true);
    after.set(address, { ...node, count: own, config: { ...node.config, ...config[address] }, altered });
  }
  // An expectation is about the stack as written, and may look at nodes that its own does not depend on.
  return [...after.values()].map((node) =>
    node.altered || [...node.links.values()].some(({ target }) => after.get(target)?.altered)
      ? { ...node, expect: {} }
      : node,
  );
}
