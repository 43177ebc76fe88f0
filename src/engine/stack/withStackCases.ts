import { stepInputs, type Case, type Step } from "../../config/Case.ts";
import { configurationAt } from "../../config/configurationAt.ts";
import { linkGraph } from "../../config/linkGraph.ts";
import type { StackCase, StackStep } from "../../config/StackCase.ts";
import { tidy } from "../../generate/simplerCases.ts";
import { cached } from "../../values/cached.ts";
import { equal } from "../../values/equal.ts";
import { formatInput } from "../../values/formatInput.ts";
import { mapObject } from "../../values/mapObject.ts";
import type { Finding } from "../Report.ts";

const SHOWN_REMOVALS = 6;
const MAX_LISTED_NODES = 10_000;

function formatStackStep(step: Step, index: number): string {
  if (step.op !== "apply")
    return `${index + 1}. ${[step.op, "address" in step && step.address, "hook" in step && JSON.stringify(step.hook)].filter(Boolean).join(" ")}`;
  const { remove = [], count = {}, config = {}, nodes = {} } = step;
  const more = remove.length > SHOWN_REMOVALS ? ` and ${remove.length - SHOWN_REMOVALS} more` : "";
  const configs = { ...mapObject(nodes, (node) => node.config), ...config };
  const changes = [
    ...(remove.length > 0 ? [`without ${remove.slice(0, SHOWN_REMOVALS).join(", ")}${more}`] : []),
    ...Object.entries(count).map(([address, number]) => `with ${address} count = ${number}`),
    ...Object.entries(configs).map(([address, input]) => `with ${address} ${formatInput(input)}`),
  ];
  return `${index + 1}. apply ${changes.join("; ") || "as written"}`;
}

/** The case without the nodes that no step has, and that none of the others refers to. */
function withoutUnused(sequence: Case): Case {
  const used = new Set(
    sequence.steps.flatMap((step) =>
      step.op === "apply" ? Object.keys(configurationAt(sequence.configuration, step)) : [],
    ),
  );
  const nodes = new Map(linkGraph(sequence.configuration).map((node) => [node.address, node]));
  for (const address of [
    ...stepInputs(sequence).map(([one]) => one),
    ...sequence.steps.flatMap((step) =>
      "count" in step ? Object.keys(step.count ?? {}) : "address" in step ? [step.address as string] : [],
    ),
  ])
    used.add(address);
  for (const address of used) {
    const { links = [], dependencies = [] } = nodes.get(address) ?? {};
    for (const other of [...dependencies, ...links.map(({ link }) => link.target)]) used.add(other);
  }
  const steps = sequence.steps.map((step) =>
    step.op === "apply" ? tidy({ ...step, remove: step.remove?.filter((one) => used.has(one)) }) : step,
  );
  return {
    ...sequence,
    configuration: Object.fromEntries(Object.entries(sequence.configuration).filter(([address]) => used.has(address))),
    steps,
  };
}

function describe(sequence: Case): { own: Case; short: StackCase | Case; steps: string[] } {
  const { steps } = sequence;
  const changes = steps.flatMap(({ op, ...rest }) =>
    op === "apply" && !("nodes" in rest) && !("createBeforeDestroy" in rest) ? [rest as StackStep] : [],
  );
  const own = withoutUnused(sequence);
  const short = changes.length === steps.length ? ({ format: 1, steps: changes } as const) : own;
  return { own, short, steps: equal(steps, [{ op: "apply" }]) ? [] : steps.map(formatStackStep) };
}

/** A stack's findings, each with its steps as changes to that stack too. */
export function withStackCases(findings: Finding[]): Finding[] {
  const described = new Map<Case, ReturnType<typeof describe>>();
  let room = MAX_LISTED_NODES;
  return findings.map((finding) => {
    const sequence = finding.case;
    if (sequence?.format !== 2) return finding;
    const { own, short, steps } = cached(described, sequence, () => describe(sequence));
    // A copy of a large stack in each of many findings would make the report grow as the square of its size.
    const fits = room > 0;
    room -= Object.keys(fits ? own.configuration : {}).length;
    return { ...finding, case: fits ? own : null, stack: { address: finding.address as string, case: short, steps } };
  });
}
