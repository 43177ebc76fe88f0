import { mapStepInputs, stepInputs, type Case } from "../config/Case.ts";
import { cheaper, isCostlyValue } from "../constraints/cheaper.ts";
import { isAmount } from "../constraints/roleOf.ts";
import { leavesOf, mapLeaves } from "../values/Input.ts";
import { attributePath, isUnder } from "../values/Path.ts";

/** True if a case has a value that may well ask for time or memory: a large number or a duration. */
export function isCostly(sequence: Case): boolean {
  return stepInputs(sequence).some(([, config]) => leavesOf(config).some(isCostlyValue));
}

/** What decides which values of a node may be made small. */
export interface CostFacts {
  backend: boolean;
  /** The paths whose values must stay as they are. */
  pinned: string[];
}

/** The case with such values made small, unless that changes which object is meant. If it is quick, the slowness was asked for. */
export function withoutCost(sequence: Case, factsOf: (address: string) => CostFacts): Case {
  return mapStepInputs(sequence, (input, address) => {
    const { backend, pinned } = factsOf(address);
    return mapLeaves(input, (leaf, path) => {
      const names = attributePath(path);
      const isPinned = pinned.some((one) => isUnder(names, one));
      // With a backend, any other value may name an object.
      const isKept = isPinned || (backend && !isAmount(names.split(".").at(-1) as string));
      return isKept ? leaf : cheaper(leaf);
    });
  });
}
