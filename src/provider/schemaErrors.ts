import { unescapeKey } from "../values/escapeKey.ts";
import { schemaOf, typeNames, type Block, type NestedBlock, type ProviderSchema } from "../values/Schema.ts";
import { hasDynamic } from "../values/Type.ts";

/** Everything for which core would refuse to load a schema. It does not look at that of the provider config. */
export function schemaErrors(schema: ProviderSchema): string[] {
  const errors: string[] = [];
  // A block that occurs in many places is checked in the first.
  const seen = new Set<Block>();
  for (const name of typeNames(schema)) {
    const { version, block } = schemaOf(schema, name)!;
    if (version < 0) errors.push(`${name}: the schema version ${version} is negative`);
    checkBlock(block, name, errors, seen);
  }
  return errors;
}

function checkBlock(block: Block, prefix: string, errors: string[], seen: Set<Block>): void {
  if (seen.has(block)) return;
  seen.add(block);
  for (const name in block.type[1]) {
    const [attribute, blocks] = [block.attributes[name], block.blocks[name]];
    const fail = (problem: string): number => errors.push(`${prefix}.${name}: ${problem}`);
    if (blocks && !/^[a-z0-9_]+$/.test(unescapeKey(name)))
      fail("the name of a block may hold only lower-case letters, digits and underscores");
    if (attribute && blocks) fail("is both an attribute and a block");
    if (attribute) {
      const { required, optional, computed } = attribute;
      if (!required && !optional && !computed) fail("must be required, optional or computed");
      if (required && (optional || computed)) fail("a required attribute cannot also be optional or computed");
    }
    if (blocks && !limitsFit(blocks)) {
      fail(`${blocks.minItems} to ${blocks.maxItems} items do not fit a ${blocks.nesting} block`);
    }
    const nested = blocks ?? attribute?.nested;
    if (nested?.nesting === "set" && hasDynamic(nested.block.type)) fail("a set cannot hold dynamic types");
    if (nested) checkBlock(nested.block, `${prefix}.${name}`, errors, seen);
  }
}

function limitsFit({ nesting, minItems, maxItems }: NestedBlock): boolean {
  if (minItems < 0 || maxItems < 0) return false;
  if (nesting === "single") return minItems === maxItems && maxItems <= 1;
  if (nesting === "group" || nesting === "map") return minItems === 0 && maxItems === 0;
  return maxItems === 0 || minItems <= maxItems;
}
