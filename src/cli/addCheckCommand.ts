import { existsSync } from "node:fs";
import type { Command } from "commander";
import { addToBaseline, checkBaselineOutput } from "../engine/baseline.ts";
import { checkProvider } from "../engine/checkProvider.ts";
import { RULES } from "../rules/RULES.ts";
import { UsageError } from "../values/UsageError.ts";
import { addCheckFlags, checkOptionsOf, type CheckFlags } from "./checkFlags.ts";
import { defined } from "./flags.ts";
import { checkOutputsApart, printReport, type ReportFlags } from "./printReport.ts";
import { shadowOf } from "./readConfig.ts";
import { allowedTypes, parentsIn, rerunCommand } from "./rerunCommand.ts";
import { withProgress } from "./withProgress.ts";

interface CheckCommandFlags extends CheckFlags, ReportFlags {
  shadow?: string;
  validateOnly?: boolean;
  strict?: boolean;
  baseline?: string;
  accept?: string;
  inventory?: string;
}

export function addCheckCommand(program: Command): void {
  const command = program
    .command("check")
    .description("generate sequences for a provider, and report what goes wrong")
    .argument("[provider...]", "a path, an address or a recording; several releases may be given with a candidate")
    .option("--shadow <provider|live|replay>", "a candidate build, or the kind of twin")
    .option("--validate-only", "generate and validate, and never configure the provider")
    .option("--strict", "report as errors what core excuses in SDKv2 replies")
    .option("--baseline <file>", "findings that are known and accepted")
    .option("--accept <reason>", "add this run's errors to the baseline")
    .option("--inventory <command>", "list the backend's objects before and after the run, and compare")
    .option("--out <dir>", "write each finding's case, and a reproduction for the real CLI")
    .option("--html <file>", "write the report as one web page too");
  addCheckFlags(command).action(async (providers: string[], flags: CheckCommandFlags) => {
    const { shadow, validateOnly, strict, accept } = flags;
    const options = {
      ...(await checkOptionsOf(providers, flags)),
      ...defined({
        shadow: shadow === undefined ? shadow : shadowOf(shadow),
        validateOnly,
        strict,
        baseline: flags.baseline,
        inventory: flags.inventory,
      }),
    };
    const { baseline, ledger } = options;
    await checkOutputsApart({ ...flags, baseline, ledger });
    if (accept !== undefined && (!baseline || !accept.trim()))
      throw new UsageError("--accept needs a reason, and --baseline FILE to write to");
    if (accept !== undefined) await checkBaselineOutput(baseline as string);
    if (accept !== undefined && !existsSync(baseline as string)) options.baseline = undefined;

    const report = await withProgress((onProgress) => checkProvider({ onProgress, ...options }), Boolean(options.log));
    const allowed = allowedTypes(report, options.resources);
    await printReport(report, flags, (finding) => {
      const [type, parents] = [allowed.find((one) => one === finding.resource), parentsIn(finding, allowed)];
      // The flag takes the place of the config file's list.
      return rerunCommand(
        command,
        type,
        report.seed,
        parents.length > 0 ? [...(options.parents ?? []), ...parents] : [],
      );
    });
    if (accept === undefined || report.interrupted) return;
    const errors = report.findings.filter(({ severity }) => severity === "error");
    // A leak is for `sweep`, and a type that was never created has not been checked.
    const accepted = errors.filter(({ rule }) => !RULES[rule].listsObjects && !RULES[rule].ofNothing);
    await addToBaseline(baseline as string, accepted, accept);
    console.error(`Accepted ${accepted.length} in ${baseline}.`);
    if (accepted.length === errors.length) process.exitCode = report.incomplete.length > 0 ? 2 : 0;
  });
}
