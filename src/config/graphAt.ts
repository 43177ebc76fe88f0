import type { Changes } from "./Case.ts";
import type { Configuration } from "./Configuration.ts";
import type { Graph, GraphNode } from "./Graph.ts";
import { linkGraph } from "./linkGraph.ts";
import { isSelector } from "./parseAddress.ts";

function sizeOf({ count = 1 }: GraphNode): number {
  return typeof count === "number" ? count : Infinity;
}

/** The most instances that a node can have, given what a step has left of those that it depends on. */
function room({ dependencies, links }: GraphNode, shrunk: Map<string, number>, removed: Set<string>): number {
  let most = Infinity;
  for (const address of dependencies) {
    const left = shrunk.get(address);
    if (left === undefined) continue;
    const own = links.filter(({ link }) => link.target === address);
    if (removed.has(address) || (left === 0 && own.length === 0)) return 0;
    for (const { instance = 0 } of own.map(({ link }) => link)) {
      if (isSelector(instance)) most = Math.min(most, instance.select === "*" ? Infinity : left);
      else if (left <= (typeof instance === "number" ? instance : 0)) return 0;
    }
  }
  return most;
}

/** The graph with `createBeforeDestroy` extended as in core: what an old object needs must outlive it. */
function withCreatesFirst(graph: Graph, shrunk: Map<string, number>): Graph {
  const needed = new Set<string>();
  for (const { address, createBeforeDestroy, dependencies } of graph.toReversed())
    if (needed.has(address) || (createBeforeDestroy && shrunk.get(address) !== 0))
      for (const other of dependencies) needed.add(other);
  return graph.map((node) => (needed.has(node.address) ? { ...node, createBeforeDestroy: true } : node));
}

/**
 * The nodes as one apply has them. One that it removes stays, with a count of 0. So does one that needs an instance
 * which is gone.
 */
export function graphAt(configuration: Configuration, step: Changes & { createBeforeDestroy?: boolean }): Graph {
  const { nodes, remove = [], count = {}, config = {} } = step;
  const graph = linkGraph(nodes ? { ...configuration, ...nodes } : configuration);
  const [removed, shrunk, altered] = [new Set(remove), new Map<string, number>(), new Set<string>()];
  const changed = graph.map((node) => {
    const { address, dependencies } = node;
    const size = removed.has(address) ? 0 : Math.min(count[address] ?? sizeOf(node), room(node, shrunk, removed));
    const [overlay, resized] = [config[address], size !== sizeOf(node)];
    if (size < sizeOf(node)) shrunk.set(address, size);
    if (!resized && !overlay && !dependencies.some((other) => altered.has(other))) return node;
    altered.add(address);
    const createBeforeDestroy =
      node.createBeforeDestroy || (overlay !== undefined && step.createBeforeDestroy === true);
    return { ...node, count: resized ? size : node.count, overlay, createBeforeDestroy, altered: true };
  });
  return withCreatesFirst(changed, shrunk);
}
