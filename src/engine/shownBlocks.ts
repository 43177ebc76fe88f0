import type { Case } from "../config/Case.ts";
import type { GraphNode } from "../config/Graph.ts";
import { graphsOf } from "../config/graphsOf.ts";
import type { Link } from "../config/Link.ts";
import { parseAddress } from "../config/parseAddress.ts";
import { variablesIn } from "../config/variablesIn.ts";
import { blockOf, type DeploymentSetting } from "../terraform/DeploymentSetting.ts";
import type { Attribute, Block } from "../values/Schema.ts";
import { holdsSecret } from "../values/sensitive.ts";

function marked(node: GraphNode, block: Block, blocks: Map<string, Block>, field: "config" | "expect"): Block {
  const input = node.declared[field] ?? {};
  const isSecret = ({ target, path }: Link): boolean => {
    const other = target === "self" ? block : blocks.get(target);
    return other !== undefined && holdsSecret(other, path);
  };
  const linked = node.links.flatMap(({ link, path }) => (path[0] === field && isSecret(link) ? [path[1]] : []));
  const names = [
    ...linked,
    ...variablesIn(input).map(({ path }) => path[0]),
    ...(node.declared.sensitive ? ["value"] : []),
  ];
  if (names.length === 0) return block;
  const attributes = { ...block.attributes };
  for (const name of names.map((text) => parseAddress(text as string)?.[0] as string))
    attributes[name] = { ...(attributes[name] as Attribute), sensitive: true };
  return { ...block, attributes };
}

/**
 * By address, the schema that says what to hide of each node of a case. As in core, an attribute that takes a sensitive
 * value is sensitive itself. This covers the secrets that are too short to be found in text.
 */
export function shownBlocks(sequence: Case, setting: Pick<DeploymentSetting, "providerOf">): Map<string, Block> {
  const blocks = new Map<string, Block>();
  for (const graph of graphsOf(sequence))
    for (const field of ["config", "expect"] as const)
      for (const node of graph)
        blocks.set(node.address, marked(node, blocks.get(node.address) ?? blockOf(node, setting), blocks, field));
  return blocks;
}
