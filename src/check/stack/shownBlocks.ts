import { parseAddress } from "../../config/parseAddress.ts";
import { blockOf, typeAt } from "../../stack/blockOf.ts";
import type { Expression } from "../../stack/expressions.ts";
import type { Graph, Node } from "../../stack/Graph.ts";
import { expressionsOf } from "../../stack/linkGraph.ts";
import type { Path } from "../../values/Path.ts";
import { nestedAt, type Attribute, type Block } from "../../values/Schema.ts";
import { hasFlag } from "../../values/visitAttributes.ts";
import { isSensitive } from "../sensitive.ts";

const byGraph = new WeakMap<Graph, Map<string, Block>>();

/** True if the value at a path is sensitive, or has something sensitive inside. */
export function holdsSecret(block: Block, path: Path): boolean {
  if (isSensitive(block, path)) return true;
  const inner = path.length === 0 ? block : nestedAt(block, path[0] as string)?.block;
  return inner !== undefined && typeof typeAt(block, path) === "object" && hasFlag(inner, "sensitive");
}

function marked(node: Node, blocks: Map<string, Block>, field: "config" | "expect"): Block {
  const block = blocks.get(node.address) ?? blockOf(node);
  const isSecret = ({ kind, argument }: Expression): boolean => {
    const link = kind === "$ref" ? node.links.get(argument as string) : undefined;
    const target = link?.target === "self" ? block : blocks.get(link?.target ?? "");
    return kind === "$variable" || (link !== undefined && target !== undefined && holdsSecret(target, link.path));
  };
  const names = expressionsOf(node)
    .filter((expression) => expression.path[0] === field && isSecret(expression))
    .map(({ path }) => parseAddress(path[1] as string)?.[0] as string);
  const { spec } = node.declaration.manifest;
  if ("sensitive" in spec && spec.sensitive) names.push("value");
  if (names.length === 0) return block;
  const attributes = { ...block.attributes };
  for (const name of names) attributes[name] = { ...(attributes[name] as Attribute), sensitive: true };
  return { ...block, attributes };
}

/**
 * By address, the schema that says what to hide of each node. As in core, an attribute that takes a sensitive value is
 * sensitive itself. This covers the secrets that are too short to be found in text.
 */
export function shownBlocks(graph: Graph): Map<string, Block> {
  let blocks = byGraph.get(graph);
  if (blocks) return blocks;
  byGraph.set(graph, (blocks = new Map()));
  for (const field of ["config", "expect"] as const)
    for (const node of graph) blocks.set(node.address, marked(node, blocks, field));
  return blocks;
}
