import { mapStepInputs, stepInputs, type Case } from "../config/Case.ts";
import { cheaper, isCostlyValue } from "../constraints/cheaper.ts";
import { leavesOf, mapLeaves } from "../values/Input.ts";

/** True if a case has a value that may well ask for time or memory: a large number or a duration. */
export function isCostly(sequence: Case): boolean {
  return stepInputs(sequence).some(([, config]) => leavesOf(config).some(isCostlyValue));
}

/** The case with every such value made small. If that one is quick, the slowness was asked for. */
export function withoutCost(sequence: Case): Case {
  return mapStepInputs(sequence, (input) => mapLeaves(input, cheaper));
}
