import type { Case, Step } from "../config/Case.ts";
import { mapExpressions, type Expression } from "../config/Expression.ts";
import { hasProvider, nameOf } from "../config/NodeName.ts";
import { toCase } from "../config/storedCase.ts";
import type { Finding } from "../engine/Report.ts";
import { formatInput } from "../values/formatInput.ts";
import type { Input } from "../values/Input.ts";
import { atMost } from "./atMost.ts";
import { faultyNode } from "./faultyNode.ts";

const SHOWN_NODES = 6;

function formatConfig(input: Input): string {
  // `formatInput` shows the text of a reference as it is.
  const asText = ({ kind, argument }: Expression): Input => {
    if (kind === "$variable" || kind === "$ref") return { [kind]: argument };
    if (kind === "$hcl")
      return {
        $ref: String(argument)
          .trim()
          .replace(/\s*\n\s*/g, " "),
      };
    return { $ref: `${kind.slice(1)}(${formatConfig(argument)})` };
  };
  return formatInput(mapExpressions(input, asText));
}

function listed(items: string[], separator = ", "): string {
  return atMost(items, SHOWN_NODES).join(separator);
}

/** An apply: the whole config of the subject, then whatever else differs from the case's configuration. */
function formatApply(step: Step & { op: "apply" }, { configuration, focus }: Case, subject: string): string {
  const { nodes = {}, remove = [], count = {}, config = {} } = step;
  const node = remove.includes(subject) ? undefined : (nodes[subject] ?? configuration[subject]);
  const others = <T>(all: Record<string, T>): [string, T][] =>
    Object.entries(all).filter(([address]) => address !== subject);
  const removed = remove.filter((address) => address !== focus);
  const parts = [
    node
      ? `${focus ? "" : `${subject} `}${formatConfig({ ...node.config, ...config[subject] })}`
      : focus && "the parents",
    removed.length > 0 && `without ${listed(removed)}`,
    ...Object.entries(count).map(([address, number]) => `with ${address} count = ${number}`),
    ...others(nodes).map(([address, one]) => `with ${address} ${formatConfig({ ...one.config, ...config[address] })}`),
    ...others(config).map(([address, input]) => !nodes[address] && `with ${address} ${formatConfig(input)}`),
  ].filter((part) => typeof part === "string");
  const verb = node && focus && nameOf(focus).kind === "data" ? "read" : "apply";
  return `${verb} ${listed(parts, "; ") || "as written"}${step.createBeforeDestroy ? " (create before destroy)" : ""}`;
}

function formatStep(step: Step, sequence: Case, subject: string): string {
  if (step.op === "apply") return formatApply(step, sequence, subject);
  const words: string[] = [step.op];
  if (step.op === "drift") words.push(JSON.stringify(step.hook));
  if ("address" in step && step.address && step.address !== sequence.focus) words.push(step.address);
  if (step.op === "import" && step.id !== undefined) words.push(formatConfig(step.id));
  if (step.op === "import" && step.config) words.push(formatConfig(step.config));
  return words.join(" ");
}

/**
 * A finding's case as a line for each step, which shows the focus or else the node at fault, and a line for the other
 * nodes if it has any. A stack's steps say how they differ from its manifests.
 */
export function formatCase(finding: Finding): { nodes?: string; steps: string[] } {
  if (finding.stack) return { steps: finding.stack.steps.map((line) => line.replace(/^\d+\. /, "")) };
  if (!finding.case) return { steps: [] };
  const sequence = toCase(finding.case);
  const { configuration, focus } = sequence;
  const { target } = faultyNode(finding);
  const subject = focus ?? target;
  const others = Object.keys(configuration).filter((address) => address !== subject && hasProvider(nameOf(address)));
  const faulty = others.includes(target) ? [`${target} ${formatConfig(configuration[target]?.config ?? {})}`] : [];
  const names = listed([...faulty, ...others.filter((address) => address !== target)]);
  return {
    nodes: names ? `${focus ? "Parents" : "Beside it"}: ${names}` : undefined,
    steps: sequence.steps.map((step) => formatStep(step, sequence, subject)),
  };
}
