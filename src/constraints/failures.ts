import type { Input } from "../values/Input.ts";
import { ordinaryLeaves } from "./leafValues.ts";
import { documented } from "./literals.ts";
import type { SchemaPart } from "./SchemaPart.ts";

// Validation takes much that a plan or apply then refuses. These keep the budget from going there.

/** True if setting the part has so far only made plans and applies fail. */
export function alwaysFails(part: SchemaPart): boolean {
  if (part.isCollection) return alwaysFails(part.element);
  const { strikes, applied, failed } = part.facts;
  if (strikes === 0 || part.isPinned) return false;
  if (part.kind === "object" && applied.size === 0 && part.members.some((one) => one.required && alwaysFails(one)))
    return true;
  if (part.isLeaf && applied.size === 0 && isExhausted(part)) return true;
  const best = part.isLeaf ? (ordinaryLeaves(part)[0] ?? null) : null;
  return strikes >= 2 && !applied.has(best) && (strikes >= 6 || failed.has(best));
}

/** True if every ordinary value has failed or, with a backend, if two have and the rest are merely made up. */
function isExhausted(part: SchemaPart): boolean {
  const { failed, examples, options = [], suggested, offered } = part.facts;
  const left = ordinaryLeaves(part).filter((one) => !failed.has(one));
  const told = [...examples, ...options, ...suggested, ...offered, ...documented(part)];
  return left.length === 0 || (part.context.backend && failed.size >= 2 && !left.some((one) => told.includes(one)));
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
