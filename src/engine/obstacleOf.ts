import { nodesOf, stepInputs } from "../config/Case.ts";
import { nameOf } from "../config/NodeName.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import { answerOf } from "../driver/answerOf.ts";
import { keysOf } from "./fingerprints.ts";
import type { RunResult } from "./RunResult.ts";

/** True if the node in focus has been created or read, whatever came after. */
export function hasMade({ sequence, results, counts }: RunResult): boolean {
  const { focus = "" } = sequence;
  if (results.some(({ node, state }) => node === focus && state !== null)) return true;
  // A create that breaks a rule leaves no result. A node of the fixture may have the same type.
  const { type } = nameOf(focus);
  const others = nodesOf(sequence).filter(
    ([address, { generated }]) => address !== focus && !generated && nameOf(address).type === type,
  );
  return (counts.get(type)?.creates ?? 0) > others.length;
}

/** What kept a run from making the node in focus, in words that are the same for the same obstacle. */
export function obstacleOf(run: RunResult): string | undefined {
  if (hasMade(run)) return undefined;
  const { sequence, results, sightings } = run;
  const { node = "", stage, errors } = results.find((one) => one.stage) ?? {};
  const sent = [
    ...nodesOf(sequence).map(([, { config }]) => config),
    ...stepInputs(sequence).map(([, input]) => input),
  ];
  if (errors) return `${nameOf(node).type} ${stage} ${answerOf(formatDiagnostics(errors), sent)}`;
  return sightings.flatMap((one) => (one.halts ? keysOf(one) : [])).join();
}
