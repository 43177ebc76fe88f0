import { mapLeaves, type Input } from "./Input.ts";
import type { Path } from "./Path.ts";
import { nestedAt, type Block } from "./Schema.ts";
import { typeAt } from "./typeAt.ts";
import type { Value } from "./Value.ts";
import { hasFlag } from "./visitAttributes.ts";

const names = new WeakMap<Block, Set<string>>();

/** The names of sensitive and write-only attributes at any depth. To go by name alone errs towards hiding. */
export function sensitiveNames(block: Block): Set<string> {
  let found = names.get(block);
  if (found) return found;
  names.set(block, (found = new Set()));
  for (const name in block.type[1]) {
    const [attribute, nested] = [block.attributes[name], nestedAt(block, name)];
    if (attribute?.sensitive || attribute?.writeOnly) found.add(name);
    for (const inner of nested ? sensitiveNames(nested.block) : []) found.add(inner);
  }
  return found;
}

export function isSensitive(block: Block | undefined, path: Path): boolean {
  return block !== undefined && path.some((step) => typeof step === "string" && sensitiveNames(block).has(step));
}

/** The primitives inside the sensitive attributes of a config or value. */
export function sensitiveLeaves(block: Block, data: Input | Value): Input[] {
  const leaves: Input[] = [];
  if (sensitiveNames(block).size === 0) return leaves;
  mapLeaves(data as Input, (leaf, path) => (isSensitive(block, path) && leaf !== null ? leaves.push(leaf) : 0));
  return leaves;
}

/** True if the value at a path is sensitive, or has something sensitive inside. */
export function holdsSecret(block: Block, path: Path): boolean {
  if (isSensitive(block, path)) return true;
  const inner = path.length === 0 ? block : nestedAt(block, path[0] as string)?.block;
  return inner !== undefined && typeof typeAt(block.type, path) === "object" && hasFlag(inner, "sensitive");
}
