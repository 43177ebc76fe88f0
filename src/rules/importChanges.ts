import { attributePath, isUnder } from "../values/Path.ts";
import type { Block } from "../values/Schema.ts";
import type { Violation } from "./Fault.ts";
import { planChanges, type Plan } from "./planChanges.ts";

/** Why the plan of an imported object is not empty, less the attributes that are `ignored`. */
export function importChanges(block: Block, plan: Plan, ignored: string[]): Violation[] {
  // No import can know how long its user wants to wait.
  const prefixes = [...ignored, "timeouts"];
  return planChanges(block, plan).filter(
    ({ path }) => !prefixes.some((prefix) => isUnder(attributePath(path), prefix)),
  );
}
