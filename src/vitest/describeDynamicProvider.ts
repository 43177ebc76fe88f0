import { describe } from "vitest";
import { randomSeed } from "../engine/prepare.ts";
import { checkDynamicProvider } from "../engine/pulumi/checkDynamicProvider.ts";
import type { DynamicOptions } from "../engine/pulumi/DynamicOptions.ts";
import { shellQuote } from "../report/shellQuote.ts";
import { ownPart } from "./parts.ts";
import { callSite, reportTest, seedFromEnvironment, type TestOptions } from "./reportTest.ts";

/**
 * A suite with one test, which fails on an error finding in a Pulumi dynamic provider. `name` also names the resource.
 *
 * @example describeDynamicProvider("bucket", { provider, inputs: fc.record({ name: fc.string(), size: fc.nat() }) });
 */
export function describeDynamicProvider<Inputs extends object>(
  name: string,
  { testTimeout, ...options }: DynamicOptions<Inputs> & TestOptions,
): void {
  const site = callSite(describeDynamicProvider);
  const seed = seedFromEnvironment() ?? options.seed ?? randomSeed();
  const pattern = name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const rerun = (): string => `TFSHADOW_SEED=${seed} ${shellQuote(["npx", "vitest", "run", "-t", pattern])}`;
  describe(name, () => {
    for (const title of ownPart(["keeps to Pulumi's lifecycle"])) {
      reportTest(title, { testTimeout, site, rerun }, (signal) =>
        checkDynamicProvider({ name, ...options, seed, signal: AbortSignal.any([signal, options.signal ?? signal]) }),
      );
    }
  });
}
