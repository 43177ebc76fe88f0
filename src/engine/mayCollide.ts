import { mapExpressions } from "../config/Expression.ts";
import type { Graph } from "../config/Graph.ts";
import { linksIn } from "../config/linksIn.ts";
import { hasProvider } from "../config/NodeName.ts";
import { mapReferences } from "../config/references.ts";
import { UNIQUE } from "../config/unique.ts";
import { hasLiteralName, lacksOwnName } from "../constraints/hasLiteralName.ts";
import { blockOf, type DeploymentSetting } from "../terraform/DeploymentSetting.ts";
import type { Input, InputObject } from "../values/Input.ts";

/**
 * True if an apply could name an object that another run names too, or runs a command, which could do anything.
 *
 * @param isGenerated The guard judges such a node before it is sent, so only its own name is looked at here.
 */
export function mayCollide(
  graph: Graph,
  setting: Pick<DeploymentSetting, "providerOf" | "parents">,
  isGenerated: (address: string) => boolean,
): boolean {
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
    const laid = mapReferences(overlay ?? {}, ($ref) => (isDistinct({ $ref }) ? UNIQUE : { $ref }));
    const [block, config] = [blockOf(node, setting), { ...(written as InputObject), ...laid }];
    if (isGenerated(address)) return lacksOwnName(type, block, config);
    return (
      declared.provisioners !== undefined ||
      hasLiteralName(block, { format: 1, resource: type, steps: [{ op: "apply", config }] })
    );
  });
}
