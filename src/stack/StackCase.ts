import type { InputObject } from "../values/Input.ts";

/** One apply of a stack: how it differs from the manifests. Steps do not add up, so `{}` is the stack as written. */
export interface StackStep {
  /** Addresses to leave out, together with whatever needs them. */
  remove?: string[];
  /** Counts by address. */
  count?: Record<string, number>;
  /** Literal attributes by address, laid over the declared ones. Null unsets one. */
  config?: Record<string, InputObject>;
}

/** One sequence over a stack, as plain data. Each step is applied and tested, and teardown is implied. */
export interface StackCase {
  format: 1;
  steps: StackStep[];
}

export const AS_WRITTEN: StackCase = { format: 1, steps: [{}] };
