import { equal } from "../values/equal.ts";
import type { Input } from "../values/Input.ts";
import { mapStepInputs, type Case, type Step } from "./Case.ts";
import type { Configuration } from "./Configuration.ts";
import { wholeReference } from "./manifests/wholeReference.ts";
import { mapReferences } from "./references.ts";
import { toCase, toStoredCase } from "./storedCase.ts";

/** An input whose references into a fixture have whole addresses. Throws `UsageError` if one leads nowhere. */
export function referringTo(parents: Configuration, input: Input): Input {
  return mapReferences(input, (address) => ({ $ref: wholeReference(parents, address) }));
}

/** The case with a fixture's nodes in it. Where it has the same node itself, that is the fixture's. */
export function withParents(sequence: Case, parents: Configuration): Case {
  const short = toStoredCase(sequence);
  if (short.format === 1) return mapStepInputs(toCase(short, parents), (input) => referringTo(parents, input));
  // A saved case starts by applying its parents, whose secrets have become variables.
  const [first] = sequence.steps;
  const isSaved = (address: string): boolean =>
    Object.hasOwn(parents, address) && first?.op === "apply" && first.remove?.includes(address) === false;
  const own = Object.entries(sequence.configuration).filter(
    ([address, node]) => !isSaved(address) && !equal(node, parents[address]),
  );
  return { ...sequence, configuration: { ...parents, ...Object.fromEntries(own) } };
}

/**
 * A case that ran on a fixture as one that needs none: it applies the parents first, and its destroys leave them.
 * So does the implied one, if a fault shows `atEnd`. `shift` is how far its steps have moved.
 */
export function standingAlone(
  sequence: Case,
  parents: Configuration,
  atEnd: boolean,
): { sequence: Case; shift: number } {
  const remove = Object.keys(sequence.configuration).filter(
    (address) => sequence.configuration[address] !== parents[address],
  );
  const bare: Step = { op: "apply", remove };
  if (remove.length === 0 || remove.length === Object.keys(sequence.configuration).length)
    return { sequence, shift: 0 };
  const steps = [
    ...sequence.steps.map((step) => (step.op === "destroy" ? { ...step, ...bare } : step)),
    ...(atEnd ? [bare] : []),
  ];
  const shift = equal(steps[0], bare) ? 0 : 1;
  return { sequence: { ...sequence, steps: shift > 0 ? [bare, ...steps] : steps }, shift };
}
