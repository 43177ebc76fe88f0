import { test, type TestContext } from "vitest";
import { verdictOf, type Report } from "../engine/Report.ts";
import { formatFinding, type TextOptions } from "../report/formatFinding.ts";
import { formatEntry, formatIncomplete } from "../report/formatReport.ts";
import { formatResource } from "../report/formatResource.ts";
import { RULES } from "../rules/RULES.ts";

export interface TestOptions {
  /** Seconds for each test. Default: no limit, since every call to the provider has one. */
  testTimeout?: number;
}

/** The seed of a suite: `TFSHADOW_SEED` if it is set, so that a failure can be rerun without an edit. */
export function seedFromEnvironment(): number | undefined {
  return process.env.TFSHADOW_SEED ? Number(process.env.TFSHADOW_SEED) : undefined;
}

/** The stack of the user's own call, so that reporters point a failure at the spec and not into this package. */
export function callSite(caller: (...parameters: never[]) => unknown): string {
  const site = { stack: "" };
  Error.captureStackTrace(site, caller);
  return site.stack.slice(site.stack.indexOf("\n"));
}

/**
 * On Ctrl-C or SIGTERM vitest exits without waiting, and a worker that then sends it anything exits too. This one must
 * tear down first, so it takes the loss of its parent as a signal to stop in good order.
 */
function outliveVitest(): void {
  process.removeAllListeners("error").on("error", () => {});
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  process.emit("SIGTERM", "SIGTERM");
}

/** One test that passes if the report does. Warnings and figures become annotations. */
export function reportTest(
  name: string,
  { testTimeout = 0, site, rerun }: TestOptions & Pick<TextOptions, "rerun"> & { site: string },
  check: (signal: AbortSignal) => Promise<Report>,
): void {
  test(name, { timeout: testTimeout * 1000 }, async (context) => {
    process.once("disconnect", outliveVitest);
    const running = check(context.signal).finally(() => process.off("disconnect", outliveVitest));
    // After a timeout or a cancelled run, vitest must wait for the teardown.
    context.onTestFinished(
      () =>
        running.then(
          () => {},
          () => {},
        ),
      0,
    );
    const report = await running;
    await annotate(context, report);
    if (report.ok) return;
    const errors = report.findings
      .filter(({ severity }) => severity === "error")
      .map((finding) => formatFinding(finding, { rerun }));
    const rest = report.interrupted ? ["The check was interrupted."] : formatIncomplete(report);
    const error = new Error(`\n${[...errors, ...rest].join("\n\n")}\n`);
    error.name = errors.length > 0 ? "Findings" : verdictOf(report);
    error.stack = `${error.name}: ${error.message}${site}`;
    throw error;
  });
}

async function annotate(context: TestContext, report: Report): Promise<void> {
  if (context.signal.aborted) return;
  const stale = [
    ...report.resources.flatMap(({ staleCases }) => staleCases.map((reason) => `Stale case ${reason}`)),
    ...report.staleBaseline.map((entry) => `Stale in the baseline, since nothing matched: ${formatEntry(entry)}`),
  ];
  // The default reporter shows annotations of failed tests only, and these need somebody's attention.
  for (const line of stale) console.warn(line);
  const warnings = report.findings
    .filter(({ severity }) => severity === "warning")
    .map((finding) => formatFinding(finding));
  const ofRelease = report.releaseFindings.filter(({ severity }) => severity === "error");
  for (const finding of ofRelease) if (RULES[finding.rule].listsObjects) console.warn(formatFinding(finding));
  for (const text of [...stale, ...warnings]) await context.annotate(text, "warning");
  for (const finding of ofRelease)
    await context.annotate(`A fault of the released side:\n${formatFinding(finding)}`, "notice");
  for (const line of report.notChecked) await context.annotate(`Not checked: ${line}`, "notice");
  for (const resource of report.resources) await context.annotate(formatResource(resource), "coverage");
}
