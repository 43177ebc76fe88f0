import type { ProviderCalls, Target } from "../provider/Provider.ts";
import { fault, Halt, type Fault, type Violation } from "../rules/Fault.ts";
import type { Rule } from "../rules/RULES.ts";
import { schemaOf, type ProviderSchema, type ResourceSchema } from "../values/Schema.ts";

/** One instance, and the provider that answers for it. */
export interface Subject extends Target {
  provider: ProviderCalls;
  schema: ResourceSchema;
  /** The provider wants a plan call before a destroy. */
  planDestroy: boolean;
  /** Takes what core would let pass in a legacy reply. */
  onExcused?: (fault: Fault) => void;
}

/** The schema must have the type. */
export function subjectOf(provider: ProviderCalls, schema: ProviderSchema, type: string, address: string): Subject {
  return { provider, type, address, schema: schemaOf(schema, type) as ResourceSchema, planDestroy: schema.planDestroy };
}

/** Stops the command, as core would, if there are violations. */
export function forbid(rule: Rule, message: string, violations: Violation[], sides?: Fault["sides"]): void {
  if (violations.length > 0) throw new Halt(fault(rule, message, { violations, sides }));
}

/** Like `forbid`, for the two checks that core excuses in a legacy reply. */
export function forbidUnlessLegacy(subject: Subject, legacy: boolean, ...broken: Parameters<typeof forbid>): void {
  const [rule, message, violations, sides] = broken;
  if (!legacy) return forbid(...broken);
  if (violations.length > 0)
    subject.onExcused?.(fault(rule, message, { violations, sides, severity: "warning", excused: true }));
}
