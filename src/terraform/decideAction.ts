import type { Action, Violation } from "../rules/Fault.ts";
import { equal } from "../values/equal.ts";
import { stepKey, type Path } from "../values/Path.ts";
import type { Block } from "../values/Schema.ts";
import { memberType, travelsTyped, type Type } from "../values/Type.ts";
import { hasUnknown, isTyped, isUnknown, unknown, unwrap, type Value, type ValueObject } from "../values/Value.ts";
import { attributesAlong } from "../values/visitAttributes.ts";

export interface Decision {
  action: Action;
  /** The paths that force a replacement. */
  forcing: Path[];
  /** Paths in `requiresReplace` that lead nowhere, which is an error even in a legacy reply. */
  violations: Violation[];
}

/** What core makes of a plan reply. A path in `requiresReplace` counts only if its value may change. */
export function decideAction(block: Block, prior: Value, planned: Value, requiresReplace: Path[]): Decision {
  const decision: Decision = { action: "create", forcing: [], violations: [] };
  if (prior === null) return decision;
  for (const path of requiresReplace) {
    const [before, after] = [lookUp(block.type, prior, path), lookUp(block.type, planned, path)];
    if (before === undefined && after === undefined) {
      decision.violations.push({ path, message: "requires replacement, but is in neither the state nor the plan" });
    } else if (!same(before ?? null, after ?? null) || attributesAlong(block, path).at(-1)?.writeOnly) {
      decision.forcing.push(path);
    }
  }
  decision.action = decision.forcing.length > 0 ? "replace" : same(prior, planned) ? "no-op" : "update";
  return decision;
}

/** Nothing is sure to be the same as an unknown value, not even another. */
function same(a: Value, b: Value): boolean {
  return (equal(a, b) && !hasUnknown(a)) || (unwrap(a) === null && unwrap(b) === null);
}

/** The value at a path, as an HCL traversal finds it. Nothing in a set has a path, and an unknown has what its type has. */
function lookUp(type: Type, value: Value | undefined, path: Path): Value | undefined {
  const [step] = path;
  if (step === undefined || value === undefined) return value;
  if (isTyped(value)) return lookUp(value.$type, value.$value, path);
  if (isUnknown(value) && travelsTyped(type)) return value;
  const ordered = type[0] === "list" || type[0] === "tuple";
  if (value === null || type[0] === "set" || (ordered && typeof step === "string")) return undefined;
  const key = stepKey(step);
  const inner = ordered && !/^\d+$/.test(String(key)) ? undefined : memberType(type, key);
  return inner && lookUp(inner, isUnknown(value) ? unknown() : (value as ValueObject)[key], path.slice(1));
}
