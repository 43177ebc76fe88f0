import { stepInputs, type Case, type Step } from "../../config/Case.ts";
import { configurationAt } from "../../config/configurationAt.ts";
import { linkGraph } from "../../config/linkGraph.ts";
import type { StackStep } from "../../config/StackCase.ts";
import { tidy } from "../../generate/simplerCases.ts";
import { equal } from "../../values/equal.ts";
import { formatInput } from "../../values/formatInput.ts";
import { mapObject } from "../../values/mapObject.ts";
import type { Finding } from "../Report.ts";

const SHOWN_REMOVALS = 6;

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

/** A stack's finding, with its steps as changes to that stack too. */
export function withStackCase(finding: Finding): Finding {
  if (finding.case?.format !== 2) return finding;
  const { steps } = finding.case;
  const changes = steps.flatMap(({ op, ...rest }) =>
    op === "apply" && !("nodes" in rest) && !("createBeforeDestroy" in rest) ? [rest as StackStep] : [],
  );
  const own = withoutUnused(finding.case);
  const short = changes.length === steps.length ? ({ format: 1, steps: changes } as const) : own;
  return {
    ...finding,
    case: own,
    stack: {
      address: finding.address as string,
      case: short,
      steps: equal(changes, [{}]) && steps.length === 1 ? [] : steps.map(formatStackStep),
    },
  };
}
