import { describe } from "vitest";
import type { CheckOptions } from "../check/CheckOptions.ts";
import { checkPrepared, typesBySide } from "../check/checkProvider.ts";
import { defaultRuns } from "../check/generation.ts";
import { Harness } from "../check/Harness.ts";
import { prepare } from "../check/prepare.ts";
import { shellQuote } from "../report/shellQuote.ts";
import { ownPart } from "./parts.ts";
import { callSite, reportTest, seedFromEnvironment, type TestOptions } from "./reportTest.ts";

/**
 * A suite with one test for each resource type and data source. A test fails on an error finding, which includes any
 * shadow error that is there after close.
 *
 * @example describeProvider("example", { provider: plugin("./terraform-provider-example") });
 */
export function describeProvider(name: string, { testTimeout, ...given }: CheckOptions & TestOptions): void {
  const site = callSite(describeProvider);
  describe(name, async () => {
    const prepared = await prepare({ ...given, seed: seedFromEnvironment() ?? given.seed });
    const { options } = prepared;
    const types = [...new Set((await Harness.run(options, (harness) => typesBySide(harness, prepared))).flat())];
    const shared = {
      runs: options.runs ?? (options.validateOnly && !options.cases ? defaultRuns(types.length, true) : undefined),
      timeBudget: options.timeBudget && options.timeBudget / types.length,
    };
    for (const type of ownPart(types)) {
      const pattern = `${type.replaceAll(".", "\\.")}$`;
      const rerun = (): string =>
        `TFSHADOW_SEED=${options.seed} ${shellQuote(["npx", "vitest", "run", "-t", ` ${pattern}`])}`;
      reportTest(type, { testTimeout, site, rerun }, (signal) =>
        checkPrepared({
          ...prepared,
          options: {
            ...options,
            ...shared,
            resources: [type],
            signal: AbortSignal.any([signal, options.signal ?? signal]),
          },
          wholeProvider: prepared.wholeProvider && type === types[0],
        }),
      );
    }
  });
}
