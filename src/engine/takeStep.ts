import { nodesOf, type Case, type Step } from "../config/Case.ts";
import { errorPattern } from "../config/errorPattern.ts";
import { hasProvider, nameOf } from "../config/NodeName.ts";
import { expandUnique } from "../config/unique.ts";
import type { Walker } from "../driver/Walker.ts";
import { unmetErrorFault } from "../rules/expectedError.ts";

/** The node that a step is most likely about. */
function nodeOf(sequence: Case, step: Step): string {
  const changed = step.op === "apply" ? Object.keys({ ...step.nodes, ...step.config }) : [];
  const all = [...nodesOf(sequence).map(([address]) => address), ...changed];
  return ("address" in step && step.address) || sequence.focus || all.findLast((one) => hasProvider(nameOf(one)))!;
}

/**
 * Has a walker take one step of a case, and holds it to its `expectError`. A refusal that was expected leaves no trace.
 * A walk that `applies` nothing may well not get as far as the error.
 */
export async function takeStep(
  walker: Walker,
  sequence: Case,
  index: number,
  { prefix, applies }: { prefix: string; applies: boolean },
): Promise<void> {
  const [{ journal }, step] = [walker, sequence.steps[index] as Step];
  const { expectError } = step;
  const first = journal.results.length;
  journal.step = index;
  journal.expected = expectError === undefined ? undefined : errorPattern(expandUnique(expectError, prefix) as string);
  await walker.take(step);
  if (expectError === undefined) return;
  const own = journal.results.splice(first);
  const rest = own.filter(({ stage, errors }) => !stage || !journal.expects(errors));
  journal.results.push(...rest);
  journal.expected = undefined;
  const other = rest.find(({ stage }) => stage);
  if (rest.length < own.length || (!other && (journal.ended || !applies))) return;
  const address = other?.node ?? nodeOf(sequence, step);
  journal.report({ node: { address }, address }, unmetErrorFault(expectError, other?.errors));
}
