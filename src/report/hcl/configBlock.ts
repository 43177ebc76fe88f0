import { hclBlock, objectKey, quote, type Assignment } from "../../config/hcl/syntax.ts";
import { unescapeKey } from "../../values/escapeKey.ts";
import { isInputObject, markerOf, type Input } from "../../values/Input.ts";
import type { Block, NestedBlock } from "../../values/Schema.ts";
import { leastBody, writtenBlocks } from "../../values/toConfig.ts";
import { expression, type Scope } from "./expression.ts";

/** A config as an HCL block, with nested blocks as blocks. `extra` blocks, such as `lifecycle`, come last. */
export function configBlock(heading: string, block: Block, config: Input, scope: Scope, extra: string[] = []): string {
  const assignments: Assignment[] = [];
  const blocks: string[] = [];
  for (const [name, input] of Object.entries(isInputObject(config) ? config : {})) {
    const [nested, attribute] = [block.blocks[name], block.attributes[name]];
    if (nested) blocks.push(...nestedBlocks(name, nested, input, scope));
    else {
      const position = { name, type: attribute?.type ?? "dynamic", nested: attribute?.nested };
      assignments.push([objectKey(unescapeKey(name)), expression(input, position, scope)]);
    }
  }
  return hclBlock(heading, assignments, [...blocks, ...extra]);
}

function nestedBlocks(key: string, nested: NestedBlock, input: Input, scope: Scope): string[] {
  const name = unescapeKey(key);
  const bodies = writtenBlocks(nested, input);
  if (markerOf(input) !== "$unknown" || !scope.defer) {
    return bodies.map(([label, body]) =>
      configBlock(label === undefined ? name : `${name} ${quote(unescapeKey(label))}`, nested.block, body, scope),
    );
  }
  // A dynamic block whose `for_each` is unknown makes the whole collection unknown. Each one here gives one block or none.
  const forEach: Assignment = ["for_each", scope.defer(key, bodies.length > 0 ? "[1]" : "[]")];
  if (bodies.length === 0) bodies.push([nested.nesting === "map" ? "none" : undefined, leastBody(nested.block)]);
  return bodies.map(([label, body]) => {
    const labels: Assignment[] = label === undefined ? [] : [["labels", `[${quote(unescapeKey(label))}]`]];
    const content = configBlock("content", nested.block, body, { variables: scope.variables });
    return hclBlock(`dynamic "${name}"`, [forEach, ...labels], [content]);
  });
}
