import type { Block } from "../values/Schema.ts";
import { hasUnknown, isUnknown, unwrap, type Value } from "../values/Value.ts";
import { hasFlag, visitAttributes } from "../values/visitAttributes.ts";
import type { Violation } from "./Fault.ts";

/** Write-only attributes must be null in every reply, legacy or not. */
export function writeOnlyViolations(block: Block, value: Value): Violation[] {
  const violations: Violation[] = [];
  if (!hasFlag(block, "writeOnly")) return violations;
  visitAttributes(block, value, (attribute, inner, path) => {
    if (attribute.writeOnly && unwrap(inner) !== null)
      violations.push({ path, message: "is write-only, but not null" });
  });
  return violations;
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
