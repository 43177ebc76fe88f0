import { loadHclParser } from "../hcl/syntax/hclParser.ts";
import type { Input } from "../values/Input.ts";
import { nodesOf, type Case } from "./Case.ts";
import { expressionsIn, type Expression } from "./Expression.ts";
import type { Graph } from "./Graph.ts";
import { linkGraph } from "./linkGraph.ts";

/** The graph of the configuration, and that of each step which has nodes of its own. Throws as `linkGraph` does. */
export function graphsOf({ configuration, steps }: Case): Graph[] {
  const others = steps.flatMap((step) =>
    step.op === "apply" && step.nodes ? [{ ...configuration, ...step.nodes }] : [],
  );
  return [configuration, ...others].map(linkGraph);
}

/** Makes a case ready to be evaluated. Throws a `UsageError` for a missing reference or a cycle. */
export async function linkCase(sequence: Case): Promise<void> {
  const isHcl = ({ kind }: Expression): boolean => kind === "$hcl";
  if (nodesOf(sequence).some(([, node]) => expressionsIn(node as unknown as Input).some(isHcl))) await loadHclParser();
  graphsOf(sequence);
}
