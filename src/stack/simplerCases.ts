import type { InputObject } from "../values/Input.ts";
import { alterGraph } from "./alterGraph.ts";
import type { Graph } from "./Graph.ts";
import type { StackCase, StackStep } from "./StackCase.ts";

/** A step without its empty parts, so that equal steps are written alike. */
export function tidy({ remove = [], count = {}, config = {} }: StackStep): StackStep {
  const configs = Object.entries(config).filter(([, input]) => Object.keys(input).length > 0);
  return {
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
function bystanders(graph: Graph, steps: StackStep[], address: string): string[] {
  const needed = new Set([address]);
  for (const node of graph.toReversed())
    if (needed.has(node.address)) for (const one of node.dependencies) needed.add(one);
  const present = steps.flatMap((step) => alterGraph(graph, step).filter(({ type, count }) => type && count > 0));
  return [...new Set(present.map((node) => node.address))].filter((one) => !needed.has(one));
}

function* simplerSteps(
  { count = {}, config = {} }: StackStep,
  simplerConfigs: (address: string, config: InputObject) => Iterable<InputObject>,
): Iterable<(step: StackStep) => StackStep> {
  for (const address in count) yield (step) => ({ ...step, count: without(step.count, address) });
  for (const address in config) yield (step) => ({ ...step, config: without(step.config, address) });
  for (const [address, input] of Object.entries(config)) {
    const put = (step: StackStep, own: InputObject): StackStep =>
      step.config?.[address] ? { ...step, config: { ...step.config, [address]: own } } : step;
    for (const name in input) yield (step) => put(step, without(step.config?.[address], name));
    for (const simpler of simplerConfigs(address, input)) yield (step) => put(step, simpler);
  }
  for (const [address, number] of Object.entries(count)) {
    if (number > 2)
      yield (step) => (step.count?.[address] === number ? { ...step, count: { ...step.count, [address]: 2 } } : step);
  }
}

/**
 * Simpler sequences that may still show a fault at the node at `address`, boldest first: fewer steps, fewer resources,
 * fewer changes, then simpler values.
 */
export function* simplerCases(
  graph: Graph,
  { steps }: StackCase,
  address: string,
  simplerConfigs: (address: string, config: InputObject) => Iterable<InputObject> = () => [],
): Iterable<StackCase> {
  const toCase = (list: StackStep[]): StackCase => ({ format: 1, steps: list.map(tidy) });
  if (steps.length > 1) {
    for (const step of steps) yield toCase([step]);
    for (const index of steps.keys()) yield toCase(steps.toSpliced(index, 1));
  }
  const others = bystanders(graph, steps, address);
  for (let size = others.length; size > 0; size >>= 1) {
    for (let start = 0; start < others.length; start += size) {
      const gone = others.slice(start, start + size);
      yield toCase(steps.map((step) => ({ ...step, remove: [...(step.remove ?? []), ...gone] })));
    }
  }
  const removals = steps.map(({ remove }) => new Set(remove));
  for (const [index, step] of steps.entries()) {
    // What every step leaves out makes the stack smaller, and stays out.
    for (const one of step.remove?.filter((other) => !removals.every((set) => set.has(other))) ?? [])
      yield toCase(steps.with(index, { ...step, remove: step.remove?.filter((other) => other !== one) }));
    for (const edit of simplerSteps(step, simplerConfigs)) yield toCase(steps.with(index, edit(step)));
  }
}
