interface Dependant {
  address: string;
  dependencies: readonly string[];
}

/**
 * The nodes with each after its dependencies, and otherwise in the order given. Each cycle that is met is passed to
 * `onCycle`, with each member before the one that it depends on.
 */
export function dependencyOrder<N extends Dependant>(nodes: readonly N[], onCycle: (members: N[]) => void): N[] {
  const unvisited = new Map(nodes.map((node) => [node.address, node]));
  const depths = new Map<string, number>();
  const trail: { node: N; next: number }[] = [];
  const order: N[] = [];
  const enter = (address: string): void => {
    const [node, depth] = [unvisited.get(address), depths.get(address)];
    if (depth !== undefined) onCycle(trail.slice(depth).map((one) => one.node));
    if (!node) return;
    unvisited.delete(address);
    depths.set(address, trail.push({ node, next: 0 }) - 1);
  };
  for (const { address } of nodes) {
    enter(address);
    for (let top = trail.at(-1); top; top = trail.at(-1)) {
      const dependency = top.node.dependencies[top.next++];
      if (dependency !== undefined) enter(dependency);
      else {
        trail.pop();
        depths.delete(top.node.address);
        order.push(top.node);
      }
    }
  }
  return order;
}
