import type { Case, Changes } from "../../config/Case.ts";
import { stackStepShape } from "../../config/caseShapes.ts";
import { configurationAt } from "../../config/configurationAt.ts";
import { loadStack } from "../../config/loadStack.ts";
import type { Registry } from "../../config/manifests/Registry.ts";
import { wholeReference } from "../../config/manifests/wholeReference.ts";
import type { StackStep } from "../../config/StackCase.ts";
import type { PlacedFault } from "../../driver/Journal.ts";
import { checkShape } from "../../files/checkShape.ts";
import { Harness } from "../../runtime/Harness.ts";
import { Worker } from "../../runtime/Worker.ts";
import { toStateData, type StateData } from "../../terraform/State.ts";
import type { Walk } from "../../terraform/Walk.ts";
import { copy } from "../../values/copy.ts";
import { toInput, type Input } from "../../values/Input.ts";
import { UsageError } from "../../values/UsageError.ts";
import { hasUnknown, type Value } from "../../values/Value.ts";
import { withoutTypes } from "../../values/withoutTypes.ts";
import { checkCase } from "../checkCase.ts";
import type { Finding } from "../Report.ts";
import { findingOf } from "../RunResult.ts";
import { Session, type WalkCommand } from "../Session.ts";
import { summarize } from "../summarize.ts";
import { prepareStack } from "./prepareStack.ts";
import { stackSetupShape, type StackSetup } from "./StackOptions.ts";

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
  const stack = await loadStack(options.manifests);
  const { configuration } = stack.written;
  return Harness.run(options, async (harness) => {
    const { testbed } = await prepareStack(harness, stack, options);
    const worker = new Worker(harness);
    const session = new Session(testbed, worker, stack.written, { fresh: true, secrets: harness.secrets });
    const { deployment, journal } = session.walker;
    const shown = (faults: PlacedFault[]): Finding[] => faults.map((found) => findingOf(session.sighting(found)));
    let [counted, ended] = [configuration, false];
    let last: Promise<unknown> = Promise.resolve();
    const changesOf = (step: StackStep = {}): Changes => {
      const changes = checkShape(stackStepShape, toInput(step), "step");
      const sequence: Case = { format: 2, configuration, steps: [{ op: "apply", ...changes }] };
      checkCase({ name: "step", sequence }, testbed);
      return changes;
    };
    // Commands take turns, and teardown waits for them, even if the caller does not.
    const queue = async (command: WalkCommand<Walk>): Promise<Finding[]> => {
      if (ended) throw new UsageError("the stack has been destroyed; await each command inside withStack");
      const run = async (): Promise<Finding[]> => {
        const first = journal.faults.length;
        await session.do((walk) => ((walk.deployment.mustApply = true), command(walk)));
        return shown(journal.faults.slice(first));
      };
      const running = last.then(run);
      last = running.catch(() => {});
      return running;
    };
    const get = (text: string): Input => {
      const value = deployment.scope.evaluate({ $ref: wholeReference(counted, text) }) as Value;
      if (hasUnknown(value)) throw new UsageError(`${text} is not known, since it has not been applied`);
      return copy(withoutTypes(value)) as Input;
    };

    let result: T;
    try {
      result = await work({
        registry: stack.registry,
        apply: async (step) => {
          const changes = changesOf(step);
          counted = { ...configuration, ...configurationAt(configuration, changes) };
          return queue((walk) => walk.apply(walk.graph(changes)));
        },
        dryRun: async (step) => {
          const changes = changesOf(step);
          return queue((walk) => walk.dryRun(walk.graph(changes)));
        },
        test: () => queue((walk) => walk.test()),
        destroy: () => queue((walk) => walk.apply([])),
        get,
        state: () => toStateData(deployment.state, deployment.scope.outputs()),
      });
    } finally {
      ended = true;
      await last;
      await session.release().finally(() => worker.close());
    }
    const findings = shown(await session.verdict());
    if (findings.length > 0) throw new Error(summarize(findings));
    if (harness.leaks.length > 0) throw new Error("the stack could not be destroyed");
    return result;
  });
}
