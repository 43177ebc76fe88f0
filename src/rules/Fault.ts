import type { Difference } from "../values/differences.ts";
import { RULES, type Rule } from "./RULES.ts";

export type Action = "no-op" | "create" | "update" | "replace";

/** One place where a rule is broken. */
export interface Violation extends Difference {
  message: string;
}

/** Something that went wrong in one run. Confirmed, shrunk and scrubbed of secrets, it becomes a finding. */
export interface Fault {
  rule: Rule;
  severity: "error" | "warning";
  message: string;
  violations: Violation[];
  /** What the violations' `expected` and `actual` are, such as "planned" and "applied". */
  sides?: [string, string];
  /** Tells faults of one rule and path apart, such as two panics. The same for every occurrence. */
  cause?: string;
  /** A line from the provider whose pattern is part of the cause. */
  words?: string;
  /** The provider's own words: a panic or its diagnostics. */
  detail?: string;
  /** The unwanted action, if a plan is at fault. */
  action?: Action;
  /** Core lets this pass, because the reply asked for the legacy type system. */
  excused?: boolean;
  /** It takes as long to show as a hang does, whatever its rule. */
  slow?: boolean;
  /** It holds only if the real side goes on to apply the config. */
  ifApplied?: boolean;
}

/** Thrown where core would stop the command. */
export class Halt extends Error {
  override name = "Halt";
  readonly fault: Fault;

  constructor(fault: Fault) {
    super(fault.message);
    this.fault = fault;
  }
}

/** A fault of its rule's usual severity. */
export function fault(rule: Rule, message: string, rest: Partial<Fault> = {}): Fault {
  return { rule, severity: RULES[rule].severity, message, violations: [], ...rest };
}
