import { describe } from "vitest";
import type { CheckOptions } from "../engine/CheckOptions.ts";
import { checkPrepared } from "../engine/checkProvider.ts";
import { divideCheck } from "../engine/divideCheck.ts";
import { prepare } from "../engine/prepare.ts";
import { shellQuote } from "../report/shellQuote.ts";
import { Harness } from "../runtime/Harness.ts";
import { ownPart } from "./parts.ts";
import { callSite, reportTest, seedFromEnvironment, type TestOptions } from "./reportTest.ts";

/** The test for what was asked for and belongs to no type that can be checked. */
const REST = "everything else";

/**
 * A suite with one test for each resource type and data source. A test fails on an error finding, which includes any
 * shadow error that is there after close, and if its check is incomplete.
 *
 * @example describeProvider("example", { provider: plugin("./terraform-provider-example") });
 */
export function describeProvider(name: string, { testTimeout, ...given }: CheckOptions & TestOptions): void {
  const site = callSite(describeProvider);
  describe(name, async () => {
    const prepared = await prepare({ ...given, seed: seedFromEnvironment() ?? given.seed });
    const { options } = prepared;
    const division = await Harness.run(options, (harness) => divideCheck(harness, prepared));
    const types = [...new Set(division.shares.flatMap((share) => share.types))];
    for (const title of ownPart([...types, ...(division.incomplete.length > 0 ? [REST] : [])])) {
      const pattern = `${title.replaceAll(".", "\\.")}$`;
      const rerun = (): string =>
        `TFSHADOW_SEED=${options.seed} ${shellQuote(["npx", "vitest", "run", "-t", ` ${pattern}`])}`;
      const only = { division: title === REST ? division : { ...division, incomplete: [] }, types: [title] };
      reportTest(title, { testTimeout, site, rerun }, (signal) =>
        checkPrepared(
          {
            ...prepared,
            options: { ...options, signal: AbortSignal.any([signal, options.signal ?? signal]) },
          },
          only,
        ),
      );
    }
  });
}
