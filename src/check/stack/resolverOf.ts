import { blockOf, typeAt } from "../../stack/blockOf.ts";
import type { Graph } from "../../stack/Graph.ts";
import { resolveLink } from "../../stack/resolveLink.ts";
import { copy } from "../../values/copy.ts";
import { leavesOf, type Input } from "../../values/Input.ts";
import { formatPath } from "../../values/Path.ts";
import { UsageError } from "../../values/UsageError.ts";
import { hasUnknown, unwrap, type Value } from "../../values/Value.ts";
import { isSensitive } from "../sensitive.ts";
import { shownBlocks } from "./shownBlocks.ts";
import type { StackRun } from "./StackRun.ts";

/** Gives the applied value of a reference that is made from outside a stack. It throws `UsageError` if there is none. */
export function resolverOf(graph: Graph, { walk, secrets }: StackRun): (ref: string) => Input {
  const nodes = new Map(graph.map((node) => [node.address, node]));
  return (ref) => {
    const link = resolveLink(nodes, { module: "", count: 1 }, ref);
    if (typeof link === "string") throw new UsageError(link);
    const target = nodes.get(link.target);
    if (!target) throw new UsageError(`${ref} has a meaning only inside a manifest`);
    if (!typeAt(blockOf(target), link.path))
      throw new UsageError(`missing reference: ${target.address} has no attribute ${formatPath(link.path)}`);
    const value = walk.deployment.scope.follow(link) as Value;
    if (hasUnknown(value)) throw new UsageError(`${ref} is not known, since it has not been applied`);
    if (isSensitive(shownBlocks(graph).get(link.target), link.path))
      for (const leaf of leavesOf(value as Input)) secrets.add(leaf);
    return copy(unwrap(value)) as Input;
  };
}
