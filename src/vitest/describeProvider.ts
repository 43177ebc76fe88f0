import { describe } from "vitest";
import type { CheckOptions } from "../engine/CheckOptions.ts";
import { checkPrepared, typesBySide } from "../engine/checkProvider.ts";
import { defaultRuns } from "../engine/generation.ts";
import { prepare } from "../engine/prepare.ts";
import { typeOfCase } from "../engine/typesToCheck.ts";
import { shellQuote } from "../report/shellQuote.ts";
import { Harness } from "../runtime/Harness.ts";
import { groupBy } from "../values/groupBy.ts";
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
    const selected = new Set((await Harness.run(options, (harness) => typesBySide(harness, prepared))).flat());
    // A case with several types belongs to one test.
    const cases = groupBy(prepared.cases, ({ sequence }) => typeOfCase(sequence, selected));
    const isRecorded = [options.provider].flat().some(({ kind }) => kind === "recording");
    const types = [...selected].filter((type) => !options.cases || isRecorded || cases.has(type));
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
          cases: cases.get(type) ?? [],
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
