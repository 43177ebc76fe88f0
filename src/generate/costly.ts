import { mapStepInputs, stepInputs, type Case } from "../config/Case.ts";
import { cheaper, isCostlyValue } from "../constraints/cheaper.ts";
import { isAmount } from "../constraints/roleOf.ts";
import { snakeCase } from "../constraints/snakeCase.ts";
import { isLifetime, isWait } from "../constraints/timing.ts";
import { durationMs } from "../values/durationMs.ts";
import { leavesOf, mapLeaves, type Input } from "../values/Input.ts";
import { attributePath, isUnder, type Path } from "../values/Path.ts";

const HOUR_MS = 3_600_000;

/** True for a value that says how long something lives, which no call waits out. */
function isLifespan(leaf: Input, path: Path): boolean {
  const names = attributePath(path).split(".").map(snakeCase);
  return !names.some(isWait) && (isLifetime(names.at(-1) as string) || (durationMs(leaf) ?? 0) >= HOUR_MS);
}

/** True if a case has a value that may well ask for time or memory: a large number or a duration. */
export function isCostly(sequence: Case): boolean {
  const marked = (config: Input): Input => mapLeaves(config, (leaf, path) => (isLifespan(leaf, path) ? null : leaf));
  return stepInputs(sequence).some(([, config]) => leavesOf(marked(config)).some(isCostlyValue));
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
      return isKept || isLifespan(leaf, path) ? leaf : cheaper(leaf);
    });
  });
}
