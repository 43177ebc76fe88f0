import { unescapeKey } from "../../values/escapeKey.ts";
import { isInputObject, markerOf, type Input, type InputObject } from "../../values/Input.ts";
import type { Block, NestedBlock } from "../../values/Schema.ts";
import { expression, type Scope } from "./expression.ts";
import { blockOf, objectKey, quote, type Assignment } from "./syntax.ts";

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
  return blockOf(heading, assignments, [...blocks, ...extra]);
}

/** Each block's label, if the mode has labels, and its body. */
function bodiesOf({ nesting }: NestedBlock, input: Input): [string | undefined, Input][] {
  if (input === null) return [];
  if (nesting !== "map") return (Array.isArray(input) ? input : [input]).map((body) => [undefined, body]);
  return Object.entries(input).map(([key, body]) => [quote(unescapeKey(key)), body]);
}

function nestedBlocks(key: string, nested: NestedBlock, input: Input, scope: Scope): string[] {
  const name = unescapeKey(key);
  if (markerOf(input) !== "$unknown") {
    return bodiesOf(nested, input).map(([label, body]) =>
      configBlock(label ? `${name} ${label}` : name, nested.block, body, scope),
    );
  }
  let inside = input;
  while (markerOf(inside) === "$unknown") inside = (inside as InputObject).$unknown ?? null;
  const known = { variables: scope.variables };
  if (!scope.defer) return nestedBlocks(key, nested, inside, known);
  // A dynamic block whose `for_each` is unknown makes the whole collection unknown. Each one here gives one block or none.
  const bodies = bodiesOf(nested, inside);
  const forEach: Assignment = ["for_each", scope.defer(key, bodies.length > 0 ? "[1]" : "[]")];
  return (bodies.length > 0 ? bodies : [[nested.nesting === "map" ? '"none"' : undefined, skeleton(nested.block)]]).map(
    ([label, body]) =>
      blockOf(`dynamic "${name}"`, label ? [forEach, ["labels", `[${label as string}]`]] : [forEach], [
        configBlock("content", nested.block, body ?? null, known),
      ]),
  );
}

/** The least that the CLI wants to see in a block, even one that is never made. */
function skeleton({ attributes, blocks }: Block): InputObject {
  const body: InputObject = {};
  for (const [name, { required }] of Object.entries(attributes)) if (required) body[name] = null;
  for (const [name, { block, minItems }] of Object.entries(blocks)) {
    if (minItems > 0) body[name] = Array.from({ length: minItems }, () => skeleton(block));
  }
  return body;
}
