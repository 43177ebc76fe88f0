import { stepInputs, type Case, type Step } from "../config/Case.ts";
import { graphAt } from "../config/graphAt.ts";
import { hasProvider } from "../config/NodeName.ts";
import type { Fault } from "../rules/Fault.ts";
import type { InputObject } from "../values/Input.ts";

type ApplyStep = Step & { op: "apply" };

/** A step without its empty parts, so that equal steps are written alike. */
export function tidy({ remove = [], count = {}, config = {}, ...rest }: ApplyStep): ApplyStep {
  const configs = Object.entries(config).filter(([, input]) => Object.keys(input).length > 0);
  return {
    ...rest,
    ...(remove.length > 0 && { remove: [...new Set(remove)] }),
    ...(Object.keys(count).length > 0 && { count }),
    ...(configs.length > 0 && { config: Object.fromEntries(configs) }),
  };
}

function without<T>(record: Record<string, T> = {}, key: string): Record<string, T> {
  const { [key]: _, ...rest } = record;
  return rest;
}

/** The resources that some step has and that the node at `address` can do without. */
function bystanders({ configuration }: Case, applies: ApplyStep[], address: string): string[] {
  const [needed, present] = [new Set([address]), new Set<string>()];
  for (const graph of applies.map((step) => graphAt(configuration, step))) {
    for (const node of graph.toReversed())
      if (needed.has(node.address)) for (const one of node.dependencies) needed.add(one);
    for (const node of graph)
      if (hasProvider(node) && node.count !== 0 && node.address in configuration) present.add(node.address);
  }
  return [...present].filter((one) => !needed.has(one));
}

function* simplerSteps(
  sequence: Case,
  step: ApplyStep,
  simplerValues: (sequence: Case) => Iterable<Case>,
): Iterable<ApplyStep> {
  const { count = {}, config = {} } = step;
  for (const address in count) yield { ...step, count: without(count, address) };
  for (const [address, input] of Object.entries(config)) {
    yield { ...step, config: without(config, address) };
    for (const name in input) yield { ...step, config: { ...config, [address]: without(input, name) } };
    for (const simpler of simplerValues({ ...sequence, steps: [{ op: "apply", config }] })) {
      const own = stepInputs(simpler)[0]?.[1] as InputObject;
      if (Object.keys(own).every((name) => name in input)) yield { ...step, config: { ...config, [address]: own } };
    }
  }
  for (const [address, number] of Object.entries(count))
    if (number > 2) yield { ...step, count: { ...count, [address]: 2 } };
}

/**
 * Simpler sequences over a stack that may still show an error at a node, boldest first: fewer steps, fewer resources,
 * fewer changes, then the `simplerValues` of one step. A warning is not worth so many runs of a whole stack.
 */
export function* simplerCases(
  sequence: Case,
  { node, severity }: { node: string; severity: Fault["severity"] },
  simplerValues: (sequence: Case) => Iterable<Case> = () => [],
): Iterable<Case> {
  if (severity === "warning") return;
  const { steps } = sequence;
  const applies = steps.filter((step) => step.op === "apply");
  const withSteps = (list: Step[]): Case => ({
    ...sequence,
    steps: list.map((step) => (step.op === "apply" ? tidy(step) : step)),
  });
  if (steps.length > 1) {
    for (const step of applies) yield withSteps([step]);
    for (const index of steps.keys()) yield withSteps(steps.toSpliced(index, 1));
  }
  const others = bystanders(sequence, applies, node);
  for (let size = others.length; size > 0; size >>= 1) {
    for (let start = 0; start < others.length; start += size) {
      const gone = others.slice(start, start + size);
      yield withSteps(
        steps.map((step) => (step.op === "apply" ? { ...step, remove: [...(step.remove ?? []), ...gone] } : step)),
      );
    }
  }
  const removals = applies.map(({ remove }) => new Set(remove));
  for (const [index, step] of steps.entries()) {
    if (step.op !== "apply") continue;
    // What every step leaves out makes the stack smaller, and stays out.
    for (const one of step.remove?.filter((other) => !removals.every((set) => set.has(other))) ?? [])
      yield withSteps(steps.with(index, { ...step, remove: step.remove?.filter((other) => other !== one) }));
    for (const simpler of simplerSteps(sequence, step, simplerValues)) yield withSteps(steps.with(index, simpler));
  }
}
