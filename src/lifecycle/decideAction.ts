import { equal } from "../values/equal.ts";
import { valueAt, type Path } from "../values/Path.ts";
import type { Block } from "../values/Schema.ts";
import { unwrap, type Value } from "../values/Value.ts";
import { attributesAlong } from "../values/visitAttributes.ts";
import type { Action, Violation } from "./Fault.ts";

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
    const [before, after] = [valueAt(prior, path), valueAt(planned, path)];
    if (before === undefined && after === undefined) {
      decision.violations.push({ path, message: "requires replacement, but is in neither the state nor the plan" });
    } else if (!same(before ?? null, after ?? null) || attributesAlong(block, path).at(-1)?.writeOnly) {
      decision.forcing.push(path);
    }
  }
  // A prior state has no unknowns, so a plan that has some is never equal to it.
  decision.action = decision.forcing.length > 0 ? "replace" : equal(prior, planned) ? "no-op" : "update";
  return decision;
}

function same(a: Value, b: Value): boolean {
  return equal(a, b) || (unwrap(a) === null && unwrap(b) === null);
}
