import { describe } from "vitest";
import { randomSeed } from "../engine/prepare.ts";
import { checkStack } from "../engine/stack/checkStack.ts";
import type { StackOptions } from "../engine/stack/StackOptions.ts";
import { shellQuote } from "../report/shellQuote.ts";
import { ownPart } from "./parts.ts";
import { callSite, reportTest, seedFromEnvironment, type TestOptions } from "./reportTest.ts";

/**
 * A suite that applies a stack, tests it and destroys it. It fails on an error finding, which includes a failed apply, a
 * failed expectation and any shadow error that is there after close.
 *
 * @example describeStack("certificates", { manifests: "stacks/tls.yaml", runs: 20 });
 */
export function describeStack(name: string, { testTimeout, ...options }: StackOptions & TestOptions): void {
  const site = callSite(describeStack);
  describe(name, () => {
    const seed = seedFromEnvironment() ?? options.seed ?? randomSeed();
    const pattern = name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const rerun = (): string => `TFSHADOW_SEED=${seed} ${shellQuote(["npx", "vitest", "run", "-t", pattern])}`;
    const sequences = options.cases
      ? "runs its cases"
      : `applies, holds and is destroyed${options.runs ? ", however it is changed" : ""}`;
    for (const title of ownPart([options.dryRun ? "plans" : sequences])) {
      reportTest(title, { testTimeout, site, rerun }, (signal) =>
        checkStack({ ...options, seed, signal: AbortSignal.any([signal, options.signal ?? signal]) }),
      );
    }
  });
}
