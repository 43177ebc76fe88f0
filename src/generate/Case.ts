import type { Input, InputObject } from "../values/Input.ts";

export type Step =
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

/** One sequence as plain data. Teardown is implied. */
export interface Case {
  format: 1;
  /** A resource type, or `data.TYPE`. */
  resource: string;
  steps: Step[];
}

/** The case with each config, and each import ID, replaced. */
export function mapInputs(sequence: Case, replace: (input: Input) => Input): Case {
  const steps = sequence.steps.map((step): Step => {
    const mapped = "config" in step && step.config ? { ...step, config: replace(step.config) as InputObject } : step;
    return mapped.op === "import" && mapped.id !== undefined ? { ...mapped, id: replace(mapped.id) } : mapped;
  });
  return { ...sequence, steps };
}

/** The configs of a case, in order. */
export function configsOf(sequence: Case): InputObject[] {
  return sequence.steps.flatMap((step) => ("config" in step && step.config ? [step.config] : []));
}
