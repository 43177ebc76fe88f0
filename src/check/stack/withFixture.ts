import type { ProviderSource } from "../../provider/Provider.ts";
import type { Input } from "../../values/Input.ts";
import { UsageError } from "../../values/UsageError.ts";
import type { Harness } from "../Harness.ts";
import { Stopped } from "../Limits.ts";
import { prepareStack, toRegistry } from "./prepareStack.ts";
import { resolverOf } from "./resolverOf.ts";
import type { StackProvider, StackSetup } from "./StackOptions.ts";
import { StackRun } from "./StackRun.ts";
import { summarize } from "./summarize.ts";

/** The provider under test. It serves a fixture's resources unless a manifest declares another source for them. */
export interface FixtureOptions extends Pick<StackProvider, "config" | "env">, Pick<StackSetup, "timeout"> {
  source: ProviderSource;
}

/**
 * Applies a stack, lets `work` resolve references to it, and destroys it whatever happens. Throws `UsageError` if it
 * cannot be applied. A fixture is not what is being checked, so it has no twin and gives no findings.
 */
export async function withFixture<T>(
  harness: Harness,
  manifests: StackSetup["manifests"],
  { timeout, ...provider }: FixtureOptions,
  work: (resolve: (ref: string) => Input) => Promise<T>,
): Promise<T> {
  const stack = await prepareStack(harness, await toRegistry(manifests), { manifests, timeout }, provider);
  const { graph } = stack;
  const providers = new Map([...stack.providers].map(([name, { real }]) => [name, { real, twin: "replay" as const }]));
  const run = new StackRun({ ...stack, providers }, undefined, harness.secrets);
  try {
    const problems = await run
      .do((walk) => walk.apply(graph))
      .catch((error: unknown) => {
        throw error instanceof Stopped
          ? new UsageError("an interrupt or a limit came before the fixture was applied")
          : error;
      });
    const failures = problems.filter(({ halts }) => halts).map((problem) => run.toFinding(problem));
    if (failures.length > 0) throw new UsageError(`the fixture could not be applied:\n${summarize(failures)}`);
    await run.components.rest();
    return await work(resolverOf(graph, run));
  } finally {
    await run.release();
  }
}
