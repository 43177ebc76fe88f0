import type { Changes, Outcome } from "./Case.ts";

/** One apply of a stack: how it differs from the manifests. Steps do not add up, so `{}` is the stack as written. */
export type StackStep = Omit<Changes, "nodes">;

/** A case in the short form of format 1, which needs its stack beside it. Each step is applied and tested. */
export interface StackCase {
  format: 1;
  steps: (StackStep & Outcome)[];
}
