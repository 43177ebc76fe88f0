import type { Violation } from "../rules/Fault.ts";
import type { Path } from "../values/Path.ts";
import { nestedAt, type Block } from "../values/Schema.ts";
import { travelsTyped } from "../values/Type.ts";
import { hasUnknown, isUnknown, member, unwrap, type Value } from "../values/Value.ts";
import { hasFlag, visitAttributes } from "../values/visitAttributes.ts";

/**
 * Write-only attributes must be null in every reply, legacy or not. Core also looks into an unknown element of a
 * collection, where it finds them unknown, but into no other unknown object, nor into labelled blocks with dynamic
 * content.
 */
export function writeOnlyViolations(block: Block, value: Value, path: Path = []): Violation[] {
  if (value === null || (isUnknown(value) && path.length === 0) || !hasFlag(block, "writeOnly")) return [];
  return Object.keys(block.type[1]).flatMap((name) => {
    const [inner, nested, at] = [
      isUnknown(value) ? value : member(value, name),
      nestedAt(block, name),
      [...path, name],
    ];
    if (unwrap(inner) === null) return [];
    if (block.attributes[name]?.writeOnly) return [{ path: at, message: "is write-only, but not null" }];
    if (!nested || isUnknown(inner)) return [];
    const { nesting, block: inside } = nested;
    if (nesting === "map" && travelsTyped(block.type[1][name]!)) return [];
    if (nesting === "single" || nesting === "group") return writeOnlyViolations(inside, inner, at);
    return Object.entries(inner as object).flatMap(([key, element]) => {
      const steps = nesting === "set" ? [] : [nesting === "map" ? { key } : Number(key)];
      return writeOnlyViolations(inside, element as Value, [...at, ...steps]);
    });
  });
}

/** The results of an apply and of a data source read must be wholly known. */
export function unknownViolations(block: Block, value: Value): Violation[] {
  const violations: Violation[] = [];
  if (!hasUnknown(value)) return violations;
  visitAttributes(block, value, (attribute, inner, path) => {
    if (attribute.nested ? isUnknown(inner) : hasUnknown(inner)) violations.push({ path, message: "is still unknown" });
  });
  return violations.length > 0 ? violations : [{ path: [], message: "holds an unknown block or object" }];
}
