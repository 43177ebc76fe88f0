import { mapExpressions } from "../config/Expression.ts";
import type { Graph } from "../config/Graph.ts";
import { linksIn } from "../config/linksIn.ts";
import { hasProvider } from "../config/NodeName.ts";
import { UNIQUE } from "../config/unique.ts";
import { hasLiteralName } from "../constraints/hasLiteralName.ts";
import { blockOf, type DeploymentSetting } from "../terraform/DeploymentSetting.ts";
import type { Input, InputObject } from "../values/Input.ts";

/** True if an apply could name an object that another run names too, or runs a command, which could do anything. */
export function mayCollide(graph: Graph, setting: Pick<DeploymentSetting, "providerOf" | "parents">): boolean {
  /** The nodes whose values are this run's own: its resources, and what follows from those or from the placeholder. */
  const distinct = new Set<string>();
  const isDistinct = (input: Input): boolean =>
    JSON.stringify(input).includes(UNIQUE) || linksIn(input).some(({ link }) => distinct.has(link.target));
  return graph.some((node) => {
    const { address, kind, type, declared, overlay } = node;
    if (node.count === 0 || declared === setting.parents?.configuration[address]) return false;
    if (kind === "resource" || isDistinct(declared.config)) distinct.add(address);
    if (!hasProvider(node)) return false;
    const written = mapExpressions(declared.config, (one) =>
      isDistinct([{ [one.kind]: one.argument }]) ? UNIQUE : "literal",
    );
    const steps = [{ op: "apply", config: { ...(written as InputObject), ...overlay } } as const];
    return (
      declared.provisioners !== undefined ||
      hasLiteralName(blockOf(node, setting), { format: 1, resource: type, steps })
    );
  });
}
