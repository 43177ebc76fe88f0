import type { Input } from "../values/Input.ts";
import { ordinaryLeaves } from "./leafValues.ts";
import type { SchemaPart } from "./SchemaPart.ts";

// Validation takes much that a plan or apply then refuses. These keep the budget from going there.

/** True if setting the part has so far only made plans and applies fail. */
export function alwaysFails(part: SchemaPart): boolean {
  if (part.isCollection) return alwaysFails(part.element);
  const { strikes, applied, failed } = part.facts;
  if (strikes === 0 || part.isPinned) return false;
  if (part.isLeaf && applied.size === 0 && ordinaryLeaves(part).every((one) => failed.has(one))) return true;
  if (strikes < 2) return false;
  const best = part.isLeaf ? (ordinaryLeaves(part)[0] ?? null) : null;
  return !applied.has(best) && (strikes >= 6 || failed.has(best));
}

/** True if most values of the part have failed, as where only the backend knows the valid ones. */
export function mostlyFails(part: SchemaPart): boolean {
  const { failed, applied } = (part.isCollection ? part.element : part).facts;
  return alwaysFails(part) || failed.size > 1 + applied.size;
}

/** True for a value that has failed, or is untried where most have. */
export function isLikelyToFail(part: SchemaPart, value: Input): boolean {
  return part.isLeaf && !part.facts.applied.has(value) && (part.facts.failed.has(value) || mostlyFails(part));
}
