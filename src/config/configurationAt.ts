import type { Configuration, Node } from "./Configuration.ts";
import { graphAt } from "./graphAt.ts";

/** The whole configuration of one apply, as a user would write it. */
export function configurationAt(configuration: Configuration, step: Parameters<typeof graphAt>[1]): Configuration {
  const needed = new Set<string>();
  const nodes: [string, Node][] = [];
  for (const node of graphAt(configuration, step).toReversed()) {
    const { address, declared, count, overlay, createBeforeDestroy } = node;
    if (count === 0 && !needed.has(address)) continue;
    for (const other of node.dependencies) needed.add(other);
    const config = { ...declared.config, ...overlay };
    const own: Node = { ...declared, config, ...(createBeforeDestroy && { createBeforeDestroy }) };
    if (count === 0 && declared.forEach !== undefined) own.forEach = {};
    else if (count !== declared.count) [own.count, own.forEach] = [count, undefined];
    nodes.push([address, own]);
  }
  return Object.fromEntries(nodes.reverse());
}
