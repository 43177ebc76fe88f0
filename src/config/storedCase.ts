import { equal } from "../values/equal.ts";
import type { Case, Step } from "./Case.ts";
import type { Configuration } from "./Configuration.ts";
import { nameOf } from "./NodeName.ts";
import type { ResourceCase, ResourceStep } from "./ResourceCase.ts";

/** A case as reports and files have it: format 1 for a single resource, and format 2 for any other. */
export type StoredCase = ResourceCase | Case;

/** A stored case as the engine runs it. A single resource is the node `focus`, beside any `parents`. */
export function toCase(stored: StoredCase, parents: Configuration = {}, address?: string): Case {
  if (stored.format === 2) return stored;
  const focus = address ?? `${stored.resource}.this`;
  const steps = stored.steps.map((step): Step => {
    if (step.op !== "apply" && step.op !== "read") return step;
    return { ...step, op: "apply", config: { [focus]: step.config } };
  });
  const dependsOn = Object.keys(parents);
  const node = { config: {}, ...(dependsOn.length > 0 && { dependsOn }) };
  return {
    format: 2,
    configuration: { ...parents, [focus]: node },
    focus,
    ...(stored.generated && { generated: true }),
    steps,
  };
}

/** What the steps of a case lay over its focus, as a case of that resource alone. */
export function focusCase({ focus = "", generated, steps }: Case): ResourceCase {
  const { type, kind } = nameOf(focus);
  const own = steps.map((step): ResourceStep => {
    if (step.op !== "apply") return step;
    const { createBeforeDestroy, expectError } = step;
    const outcome = expectError === undefined ? {} : { expectError };
    const config = step.config?.[focus] ?? {};
    return kind === "data"
      ? { op: "read", config, ...outcome }
      : { op: "apply", config, ...(createBeforeDestroy !== undefined && { createBeforeDestroy }), ...outcome };
  });
  return { format: 1, resource: type, ...(generated && { generated }), steps: own };
}

/** The case in format 1 if that says all of it. */
export function toStoredCase(sequence: Case): StoredCase {
  if (Object.keys(sequence.configuration).length > 1) return sequence;
  const short = focusCase(sequence);
  return equal(toCase(short), sequence) ? short : sequence;
}
