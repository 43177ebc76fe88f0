import type { Input, InputObject } from "../values/Input.ts";

export type ResourceStep =
  /** Plans and applies a config: a create, an update or a replacement, as the provider decides. */
  | { op: "apply"; config: InputObject; createBeforeDestroy?: boolean }
  /** Reads a data source. */
  | { op: "read"; config: InputObject }
  | { op: "refresh" }
  /** Imports beside the sequence's state, plans `config` (by default the last applied) and forgets the import. */
  | { op: "import"; id?: Input; config?: InputObject }
  /** Runs one of the user's drift hooks, then applies the last config again. */
  | { op: "drift"; hook: string }
  /** From here on the candidate build is the real side. */
  | { op: "handover" }
  | { op: "destroy" };

/** A case of one resource or data source, in the short form of format 1. Teardown is implied. */
export interface ResourceCase {
  format: 1;
  /** A resource type, or `data.TYPE`. */
  resource: string;
  steps: ResourceStep[];
}

/** The case with each config, and each import ID, replaced. */
export function mapResourceInputs(sequence: ResourceCase, replace: (input: Input) => Input): ResourceCase {
  const steps = sequence.steps.map((step): ResourceStep => {
    const mapped = "config" in step && step.config ? { ...step, config: replace(step.config) as InputObject } : step;
    return mapped.op === "import" && mapped.id !== undefined ? { ...mapped, id: replace(mapped.id) } : mapped;
  });
  return { ...sequence, steps };
}

/** The configs of a case, in order. */
export function resourceConfigs(sequence: ResourceCase): InputObject[] {
  return sequence.steps.flatMap((step) => ("config" in step && step.config ? [step.config] : []));
}
