import { mapResourceInputs, resourceConfigs, type ResourceCase } from "../config/ResourceCase.ts";
import { cheaper, isCostlyValue } from "../constraints/cheaper.ts";
import { leavesOf, mapLeaves } from "../values/Input.ts";

export { isCostlyValue };

/** True if a case has a value that may well ask for time or memory: a large number or a duration. */
export function isCostly(sequence: ResourceCase): boolean {
  return resourceConfigs(sequence).some((config) => leavesOf(config).some(isCostlyValue));
}

/** The case with every such value made small. If that one is quick, the slowness was asked for. */
export function withoutCost(sequence: ResourceCase): ResourceCase {
  return mapResourceInputs(sequence, (input) => mapLeaves(input, cheaper));
}
