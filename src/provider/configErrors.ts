import type { Path } from "../values/Path.ts";
import { nestedAt, type Block } from "../values/Schema.ts";
import { hasUnknown, type ValueObject } from "../values/Value.ts";
import { nestedObjects } from "../values/visitAttributes.ts";
import { errorDiagnostic, type Diagnostic } from "./Reply.ts";

/** What the schema alone refuses in a config: a missing argument, a computed one, too few or too many blocks. */
export function configErrors(block: Block, config: ValueObject, path: Path = []): Diagnostic[] {
  const errors: Diagnostic[] = [];
  for (const name in block.type[1]) {
    const [attribute, blocks, value] = [block.attributes[name], block.blocks[name], config[name] ?? null];
    const fail = (summary: string): number => errors.push(errorDiagnostic(summary, [...path, name]));
    if (attribute?.required && value === null) fail("Missing required argument");
    if (attribute && !attribute.required && !attribute.optional && value !== null) fail("The attribute is read-only");
    if (blocks && (value === null || Array.isArray(value))) {
      const count = value?.length ?? 0;
      if (count < blocks.minItems) fail(`Too few blocks: at least ${blocks.minItems} required`);
      // Set elements that hold unknowns may yet turn out to be one.
      if (blocks.maxItems > 0 && count > blocks.maxItems && !(blocks.nesting === "set" && hasUnknown(value))) {
        fail(`Too many blocks: at most ${blocks.maxItems} allowed`);
      }
    }
    const nested = nestedAt(block, name);
    if (!nested) continue;
    for (const [object, at] of nestedObjects(nested, value, [...path, name])) {
      errors.push(...configErrors(nested.block, object, at));
    }
  }
  return errors;
}
