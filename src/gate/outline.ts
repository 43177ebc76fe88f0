import { unescapeKey } from "../values/escapeKey.ts";
import { nestedAt, type Block } from "../values/Schema.ts";
import { typeToJson } from "../values/typeJson.ts";

/** What users depend on in one attribute or block. Recordings store this, so it may only grow. */
export interface OutlineEntry {
  /** Type JSON, or for nested objects their kind, such as `list block`. */
  type: string;
  required?: boolean;
  optional?: boolean;
  computed?: boolean;
  sensitive?: boolean;
  minItems?: number;
  maxItems?: number;
}

/** A schema, flat, by attribute path. */
export type Outline = Record<string, OutlineEntry>;

const outlines = new WeakMap<Block, Outline>();

export function outlineOf(block: Block): Outline {
  if (!outlines.has(block)) outlines.set(block, Object.fromEntries(entries(block, "")));
  return outlines.get(block) as Outline;
}

export function entryAt(outline: Outline, path: string): OutlineEntry | undefined {
  return Object.hasOwn(outline, path) ? outline[path] : undefined;
}

function* entries(block: Block, prefix: string): Iterable<[string, OutlineEntry]> {
  for (const name of Object.keys(block.type[1]).sort()) {
    const [path, attribute, blocks, nested] = [
      prefix + unescapeKey(name),
      block.attributes[name],
      block.blocks[name],
      nestedAt(block, name),
    ];
    const type = nested ? `${nested.nesting} ${blocks ? "block" : "attribute"}` : typeToJson(attribute!.type);
    const { required, optional = true, computed, sensitive } = attribute ?? {};
    const set = Object.entries({
      required,
      optional,
      computed,
      sensitive,
      minItems: blocks?.minItems,
      maxItems: blocks?.maxItems,
    });
    yield [path, { type, ...Object.fromEntries(set.filter(([, value]) => value)) }];
    if (nested) yield* entries(nested.block, `${path}.`);
  }
}
