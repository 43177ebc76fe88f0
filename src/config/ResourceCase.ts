import type { Input, InputObject } from "../values/Input.ts";
import type { Case, Outcome } from "./Case.ts";

export type ResourceStep = ResourceOperation & Outcome;

type ResourceOperation =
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
  generated?: Case["generated"];
  steps: ResourceStep[];
}

/** The case with each config replaced. */
export function mapResourceConfigs(
  sequence: ResourceCase,
  replace: (config: InputObject) => InputObject,
): ResourceCase {
  const steps = sequence.steps.map((step) =>
    "config" in step && step.config ? { ...step, config: replace(step.config) } : step,
  );
  return { ...sequence, steps };
}

/** The configs of a case, in order. */
export function resourceConfigs(sequence: ResourceCase): InputObject[] {
  return sequence.steps.flatMap((step) => ("config" in step && step.config ? [step.config] : []));
}
