import type { Carried } from "../provider/Reply.ts";
import { differences } from "../values/differences.ts";
import { equal } from "../values/equal.ts";
import type { Path } from "../values/Path.ts";
import type { Block } from "../values/Schema.ts";
import { isUnknown, unwrap, type Value } from "../values/Value.ts";
import type { Action, Violation } from "./Fault.ts";

export interface Plan extends Carried {
  action: Action;
  prior: Value;
  /** The object as it will be. For a replacement, the new object. */
  planned: Value;
  /** The provider's first answer, planned from the prior object. It shows why there is a change. */
  changed: Value;
  /** The paths that force a replacement. */
  forcing: Path[];
}

function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, index) => equal(step, path[index]));
}

/**
 * Why a plan is not empty: the attributes that force a replacement first. Values that merely turn unknown are mostly a
 * consequence, so they are named only if nothing else changes. `expected` is the state, `actual` the plan.
 */
export function planChanges(block: Block, { action, prior, changed, forcing }: Plan): Violation[] {
  if (action === "no-op") return [];
  if (action === "create") return [{ path: [], message: "the object is gone, and would be created again" }];
  const all = differences(prior, changed, block.type);
  const known = all.filter(({ actual }) => !isUnknown(unwrap(actual ?? null)));
  const forces = (path: Path): boolean => forcing.some((other) => startsWith(path, other) || startsWith(other, path));
  const changes = known.length > 0 ? known : all;
  const violations = [
    ...changes.filter(({ path }) => forces(path)).map((one) => ({ ...one, message: "forces replacement" })),
    ...changes.filter(({ path }) => !forces(path)).map((one) => ({ ...one, message: "would change" })),
  ];
  return violations.length > 0 ? violations : forcing.map((path) => ({ path, message: "forces replacement" }));
}
