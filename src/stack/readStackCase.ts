import * as v from "valibot";
import { checkFormat, checkShape } from "../files/checkShape.ts";
import { ValueError } from "../values/ValueError.ts";
import { isInputObject, type Input, type InputObject } from "../values/Input.ts";
import { formatPath, type Path } from "../values/Path.ts";
import { toConfig } from "../values/toConfig.ts";
import { UsageError } from "../values/UsageError.ts";
import { unevaluated } from "./bindProviders.ts";
import { blockOf } from "./blockOf.ts";
import { expressionsIn } from "./expressions.ts";
import type { Graph } from "./Graph.ts";
import { malformed } from "./linkGraph.ts";
import { countShape } from "./Manifest.ts";
import type { StackCase } from "./StackCase.ts";

const MAX_STEPS = 10_000;

const step = v.strictObject({
  remove: v.optional(v.array(v.string())),
  count: v.optional(v.record(v.string(), countShape)),
  config: v.optional(v.record(v.string(), v.custom<InputObject>(isInputObject, "expected an object of attributes"))),
});

const shape = v.strictObject({
  format: v.literal(1),
  steps: v.pipe(
    v.array(step),
    v.minLength(1, "a case needs at least one step"),
    v.maxLength(MAX_STEPS, `a case may have at most ${MAX_STEPS} steps`),
  ),
});

/** The data as a sequence over this stack. Throws a `UsageError` that names `source` and the place if it is none. */
export function readStackCase(data: Input, graph: Graph, source: string): StackCase {
  checkFormat(data, 1, source);
  const sequence = checkShape(shape, data, source);
  const nodes = new Map(graph.flatMap((node) => (node.type ? [[node.address, node]] : [])));
  for (const [index, { remove = [], count = {}, config = {} }] of sequence.steps.entries()) {
    const fail = (path: Path, problem: string): never => {
      throw new UsageError(`${source}: ${formatPath(["steps", index, ...path])}: ${problem}`);
    };
    for (const address of [...remove, ...Object.keys(count), ...Object.keys(config)])
      if (!nodes.has(address)) fail([], `there is no resource or data source ${address} in the stack`);
    for (const [key, input] of Object.entries(config)) {
      for (const expression of expressionsIn(input, ["config", { key }])) {
        const problem =
          expression.kind === "$variable" ? malformed(expression) : `a case cannot hold ${expression.kind}`;
        if (problem) fail(expression.path, problem);
      }
      try {
        toConfig(blockOf(nodes.get(key)!), unevaluated(input), "plan");
      } catch (error) {
        if (!(error instanceof ValueError)) throw error;
        fail(["config", { key }, ...error.path], error.problem);
      }
    }
  }
  return sequence;
}
