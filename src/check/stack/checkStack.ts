import { checkShape } from "../../files/checkShape.ts";
import { UsageError } from "../../values/UsageError.ts";
import { readBaseline } from "../baseline.ts";
import { buildReport } from "../buildReport.ts";
import { Harness } from "../Harness.ts";
import { randomSeed } from "../prepare.ts";
import type { Report } from "../Report.ts";
import { prepareStack, toRegistry } from "./prepareStack.ts";
import { stackOptionsShape, type StackOptions } from "./StackOptions.ts";
import { StackSequences } from "./StackSequences.ts";

/**
 * Applies a stack, tests it and destroys it, through the real side and its twins; then does the same for generated
 * sequences of changes to it. Findings are in the report; this rejects, with a `UsageError`, only if the check could not
 * be made.
 *
 * @example
 * const report = await checkStack({ manifests: "stack.yaml", runs: 20 });
 */
export async function checkStack(options: StackOptions): Promise<Report> {
  const started = performance.now();
  checkShape(stackOptionsShape, options, "options");
  if (options.dryRun && (options.runs || options.cases))
    throw new UsageError("a dry run applies nothing, so it cannot run sequences; leave out the runs and cases");
  const seed = options.seed ?? randomSeed();
  const baseline = options.baseline === undefined ? undefined : await readBaseline(options.baseline);
  const registry = await toRegistry(options.manifests);
  return Harness.run(options, async (harness) => {
    const check = new StackSequences(await prepareStack(harness, registry, options), started);
    await (options.cases ? check.runCases(options.cases) : check.runWritten(seed));
    const report = buildReport(harness, [check.part()], { seed, started, baseline });
    // A stack shows too little of a type to call its entries stale.
    return { ...report, staleBaseline: [], sequences: report.resources[0]?.sequences };
  });
}
