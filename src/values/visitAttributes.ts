import type { Path } from "./Path.ts";
import { nestedAt, type Attribute, type Block, type Nested } from "./Schema.ts";
import { isObject, type Value, type ValueObject } from "./Value.ts";

/** The known, non-null objects in the value of a nested block or attribute, each with its path. */
export function nestedObjects({ nesting }: Nested, value: Value, path: Path): [ValueObject, Path][] {
  let entries: [Value, Path][] = [[value, path]];
  if (Array.isArray(value)) entries = value.map((one, index) => [one, nesting === "set" ? path : [...path, index]]);
  else if (nesting === "map" && isObject(value)) {
    entries = Object.entries(value).map(([key, one]) => [one, [...path, { key }]]);
  }
  return entries.filter((entry): entry is [ValueObject, Path] => isObject(entry[0]));
}

/** Calls `visit` for every attribute of a value at any depth, outer ones first. */
export function visitAttributes(
  block: Block,
  value: Value,
  visit: (attribute: Attribute, value: Value, path: Path) => void,
  path: Path = [],
): void {
  if (!isObject(value)) return;
  for (const name in block.type[1]) {
    const [attribute, nested, inner] = [block.attributes[name], nestedAt(block, name), value[name] ?? null];
    if (attribute) visit(attribute, inner, [...path, name]);
    if (!nested) continue;
    for (const [object, at] of nestedObjects(nested, inner, [...path, name])) {
      visitAttributes(nested.block, object, visit, at);
    }
  }
}

/** The attributes that a path passes through, outermost first. */
export function attributesAlong(block: Block, path: Path): Attribute[] {
  const along: Attribute[] = [];
  let current: Block | undefined = block;
  for (const step of path) {
    if (typeof step !== "string" || !current) continue;
    const attribute = current.attributes[step];
    if (attribute) along.push(attribute);
    current = nestedAt(current, step)?.block;
  }
  return along;
}

type Flag = "sensitive" | "writeOnly";
const flagged: Record<Flag, WeakMap<Block, boolean>> = { sensitive: new WeakMap(), writeOnly: new WeakMap() };

/** True if any attribute of the block, at any depth, has the flag. */
export function hasFlag(block: Block, flag: Flag): boolean {
  let found = flagged[flag].get(block);
  if (found === undefined) {
    found = Object.keys(block.type[1]).some((name) => {
      const nested = nestedAt(block, name);
      return block.attributes[name]?.[flag] || (nested !== undefined && hasFlag(nested.block, flag));
    });
    flagged[flag].set(block, found);
  }
  return found;
}
