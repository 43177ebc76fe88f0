import { unescapeKey } from "../../../values/escapeKey.ts";
import { isInputObject, markerOf, type Input } from "../../../values/Input.ts";
import { mapObject } from "../../../values/mapObject.ts";
import { makeBlock, type Attribute, type Block, type NestedBlock } from "../../../values/Schema.ts";
import { leastBody, writtenBlocks } from "../../../values/toConfig.ts";
import { memberType, type Type } from "../../../values/Type.ts";
import type { DynamicBlock } from "../../Expression.ts";
import { hclBlock, objectKey, quote, type Assignment } from "../syntax.ts";
import { forEachHcl, inputHcl, isComputed } from "./inputHcl.ts";
import type { WriteContext } from "./WriteContext.ts";

/** A config as an HCL block, with nested blocks as blocks. The `meta` arguments come first, and its blocks last. */
export function configBlock(
  heading: string,
  block: Block,
  config: Input,
  context: WriteContext,
  meta: { assignments?: Assignment[]; blocks?: string[] } = {},
): string {
  const assignments = [...(meta.assignments ?? [])];
  const blocks: string[] = [];
  for (const [name, input] of Object.entries(isInputObject(config) ? config : {})) {
    const { type = "dynamic", nested: inner } = block.attributes[name] ?? {};
    const nested = block.blocks[name] ?? ([input].flat().some(dynamicOf) ? asBlocks(type) : undefined);
    if (nested) blocks.push(...nestedBlocks(name, nested, input, context));
    else assignments.push([objectKey(unescapeKey(name)), inputHcl(input, { name, type, nested: inner }, context)]);
  }
  return hclBlock(heading, assignments, [...blocks, ...(meta.blocks ?? [])]);
}

function dynamicOf(input: Input): DynamicBlock | undefined {
  return isInputObject(input) ? (input.$dynamic as DynamicBlock | undefined) : undefined;
}

/** SDKv2 lets an attribute that holds objects be written as blocks. */
function asBlocks(type: Type): NestedBlock {
  const element = memberType(type, 0);
  const types = typeof element === "object" && element[0] === "object" ? element[1] : {};
  const block = makeBlock(mapObject(types, (inner) => ({ type: inner }) as Attribute));
  return { nesting: "list", block, minItems: 0, maxItems: 0 };
}

function nestedBlocks(key: string, nested: NestedBlock, input: Input, context: WriteContext): string[] {
  const name = unescapeKey(key);
  const bodies = isComputed(input) ? [[undefined, input] as const] : writtenBlocks(nested, input);
  const dynamic = (settings: Assignment[], body: Input, inner = context): string =>
    hclBlock(`dynamic "${name}"`, settings, [configBlock("content", nested.block, body, inner)]);
  if (markerOf(input) === "$unknown" && context.defer) {
    // A dynamic block whose `for_each` is unknown makes the whole collection unknown. Each one here gives one block or none.
    const forEach: Assignment = ["for_each", context.defer(key, bodies.length > 0 ? "[1]" : "[]")];
    const some =
      bodies.length > 0 ? bodies : [[nested.nesting === "map" ? "none" : undefined, leastBody(nested.block)] as const];
    return some.map(([label, body]) => {
      const labels: Assignment[] = label === undefined ? [] : [["labels", `[${quote(unescapeKey(label))}]`]];
      return dynamic([forEach, ...labels], body, { ...context, defer: undefined });
    });
  }
  return bodies.map(([label, body]) => {
    const given = dynamicOf(body);
    if (given) {
      const iterator: Assignment[] = given.iterator === name ? [] : [["iterator", given.iterator]];
      return dynamic([["for_each", forEachHcl(given.forEach, context)], ...iterator], given.content);
    }
    if (!isComputed(body))
      return configBlock(
        label === undefined ? name : `${name} ${quote(unescapeKey(label))}`,
        nested.block,
        body,
        context,
      );
    // HCL takes no expression in the place of blocks, so they are copied from its value.
    const value = forEachHcl(body, context);
    const labelled = label === undefined ? value : `{ ${quote(unescapeKey(label))} = ${value} }`;
    const settings: Assignment[] =
      nested.nesting === "map"
        ? [
            ["for_each", labelled],
            ["labels", `[${name}.key]`],
          ]
        : [["for_each", `[for one in flatten([${value}]) : one if one != null]`]];
    const copied = Object.keys(nested.block.type[1]).filter((one) => {
      const attribute = nested.block.attributes[one];
      return !attribute?.computed || attribute.optional;
    });
    const member = (one: string): Input => ({ $hcl: `try(${name}.value[${quote(unescapeKey(one))}], null)` });
    return dynamic(settings, Object.fromEntries(copied.map((one) => [one, member(one)])));
  });
}
