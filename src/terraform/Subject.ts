import { callOf, type CallSubject, type Handler } from "../provider/Call.ts";
import { METHODS, type Method, type ReplyOf, type RequestOf } from "../provider/METHODS.ts";
import type { Target } from "../provider/Reply.ts";
import { fault, Halt, type Fault, type Violation } from "../rules/Fault.ts";
import type { Rule } from "../rules/RULES.ts";
import { schemaOf, type Block, type ProviderSchema, type ResourceSchema } from "../values/Schema.ts";

/** One instance, and the provider that answers for it. */
export interface Subject extends CallSubject {
  handler: Handler;
  block: Block;
  schema: ResourceSchema;
  /** The provider wants a plan call before a destroy. */
  planDestroy: boolean;
  /** Takes what core would let pass in a legacy reply. */
  onExcused?: (fault: Fault) => void;
}

/** The schema must have the type. */
export function subjectOf(handler: Handler, provider: ProviderSchema, type: string, address = `${type}.this`): Subject {
  const schema = schemaOf(provider, type) as ResourceSchema;
  return { handler, type, address, schema, block: schema.block, planDestroy: provider.planDestroy };
}

/** The subject for calls beside the walk's own, which say nothing of its objects and give no warnings. */
export function aside(subject: Subject): Subject {
  return { ...subject, owner: undefined, onExcused: undefined };
}

export function send<M extends Method>(
  subject: Subject,
  method: M,
  fields: Omit<RequestOf<M>, keyof Target>,
): Promise<ReplyOf<M>> {
  const request = { type: subject.type, address: subject.address, ...fields };
  return subject.handler(callOf(method, METHODS[method], request, subject)) as Promise<ReplyOf<M>>;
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
