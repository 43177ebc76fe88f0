import { checkShape } from "../../files/checkShape.ts";
import { alterGraph } from "../../stack/alterGraph.ts";
import type { Graph } from "../../stack/Graph.ts";
import { readStackCase } from "../../stack/readStackCase.ts";
import type { Registry } from "../../stack/Registry.ts";
import type { StackStep } from "../../stack/StackCase.ts";
import { toStateData, type StateData } from "../../stack/State.ts";
import { copy } from "../../values/copy.ts";
import { toInput, type Input } from "../../values/Input.ts";
import { UsageError } from "../../values/UsageError.ts";
import { Harness } from "../Harness.ts";
import type { Finding } from "../Report.ts";
import { prepareStack, toRegistry } from "./prepareStack.ts";
import type { StackCommand } from "./replayWalk.ts";
import { resolverOf } from "./resolverOf.ts";
import { stackSetupShape, type StackSetup } from "./StackOptions.ts";
import { StackRun } from "./StackRun.ts";
import { summarize } from "./summarize.ts";

/** A registry with its providers and a state. Each command gives its findings, which are empty if all went well. */
export interface Stack {
  readonly registry: Registry;
  /** Brings the state to the manifests, or to a step's changes to them. Stops at the first error. */
  apply(step?: StackStep): Promise<Finding[]>;
  /** Plans the same and changes nothing. Visits everything. */
  dryRun(step?: StackStep): Promise<Finding[]>;
  /** Checks the expectations, and that the plan of what was last applied is empty. It applies nothing. */
  test(): Promise<Finding[]>;
  /** Destroys everything, in reverse order. */
  destroy(): Promise<Finding[]>;
  /** The applied value of a reference such as `random_pet.pet[0].id`. Secrets are in the clear. */
  get(ref: string): Input;
  /** A copy of the state. Secrets are in the clear. */
  state(): StateData;
}

/**
 * Lets `work` drive a stack command by command, and then destroys what is left, whatever happens. Rejects if that fails
 * or the twins disagree with the real side.
 *
 * @example
 * await withStack({ manifests: "stack.yaml" }, async (stack) => {
 *   expect(await stack.apply()).toEqual([]);
 *   expect(stack.get("random_pet.pet[0].id")).toMatch(/-/);
 * });
 */
export async function withStack<T>(options: StackSetup, work: (stack: Stack) => Promise<T>): Promise<T> {
  checkShape(stackSetupShape, options, "options");
  const registry = await toRegistry(options.manifests);
  return Harness.run(options, async (harness) => {
    const prepared = await prepareStack(harness, registry, options);
    const run = new StackRun(prepared, undefined, harness.secrets);
    let [applied, ended] = [prepared.graph, false];
    let resolve = resolverOf(applied, run);
    let last: Promise<unknown> = Promise.resolve();
    const graphOf = (step: StackStep = {}): Graph =>
      alterGraph(
        prepared.graph,
        readStackCase(toInput({ format: 1, steps: [step] }), prepared.graph, "step").steps[0]!,
      );
    // Commands take turns, and teardown waits for them, even if the caller does not.
    const queue = async (command: StackCommand): Promise<Finding[]> => {
      if (ended) throw new UsageError("the stack has been destroyed; await each command inside withStack");
      const running = last.then(() => run.do(command));
      last = running.catch(() => {});
      return (await running).map((problem) => run.toFinding(problem));
    };

    let result: T;
    try {
      result = await work({
        registry,
        async apply(step) {
          const graph = (applied = graphOf(step));
          resolve = resolverOf(graph, run);
          return queue((walk) => walk.apply(graph));
        },
        async dryRun(step) {
          const graph = graphOf(step);
          return queue((walk) => walk.dryRun(graph));
        },
        test() {
          const graph = applied;
          return queue((walk) => walk.test(graph));
        },
        destroy: () => queue((walk) => walk.destroy()),
        get: (ref) => resolve(ref),
        state: () => copy(toStateData(run.walk.deployment.state)),
      });
    } finally {
      ended = true;
      await last;
      await run.release();
    }
    const findings = (await run.verdict()).map((problem) => run.toFinding(problem));
    if (findings.length > 0) throw new Error(summarize(findings));
    if (harness.leaks.length > 0) throw new Error("the stack could not be destroyed");
    return result;
  });
}
