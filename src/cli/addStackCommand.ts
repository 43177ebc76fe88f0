import { InvalidArgumentError, type Command } from "commander";
import type { StackOptions, StackProvider } from "../check/stack/StackOptions.ts";
import { plugin } from "../plugin/plugin.ts";
import { variableOf } from "./checkFlags.ts";
import { addRunFlags, collect, defined, runOptionsOf, toNumber, type RunFlags } from "./flags.ts";
import { printReport, type ReportFlags } from "./printReport.ts";
import { shadowOf } from "./readConfig.ts";
import { rerunCommand } from "./rerunCommand.ts";

interface Flags
  extends RunFlags, ReportFlags, Pick<StackOptions, "dryRun" | "runs" | "seed" | "timeBudget" | "strict" | "baseline"> {
  case?: string[];
  provider?: string[];
  shadow?: string[];
  env?: string[];
}

function collectNamed(value: string, earlier?: string[]): string[] {
  if (!/^[\w-]+=./.test(value)) throw new InvalidArgumentError("Put the provider's name first, as in random=./build.");
  return collect(value, earlier);
}

function providersOf({ provider = [], shadow = [] }: Flags): StackOptions["providers"] {
  const providers = new Map<string, StackProvider>();
  for (const [name, source] of provider.map(variableOf)) providers.set(name, { source: plugin(source) });
  for (const [name, source] of shadow.map(variableOf))
    providers.set(name, { ...providers.get(name), shadow: shadowOf(source) });
  return Object.fromEntries(providers);
}

export function addStackCommand(program: Command): void {
  const command = program
    .command("stack")
    .description("apply, test and destroy resources that depend on each other")
    .argument("<file...>", "YAML manifests, directories of them, or - for standard input")
    .option("--dry-run", "only validate and plan, and report every error")
    .option("--runs <n>", "generated sequences to run after the stack as written; with --case, repeats", toNumber)
    .option("--seed <n>", "reproduce an earlier run", toNumber)
    .option("--case <file>", "run this saved sequence over the stack, and nothing else (repeatable)", collect)
    .option("--provider <name=source>", "use this path or address for a provider (repeatable)", collectNamed)
    .option(
      "--shadow <name=source|live|replay>",
      "a provider's candidate build, or its twin (repeatable)",
      collectNamed,
    )
    .option("--env <name[=value]>", "pass a variable to the providers (repeatable)", collect)
    .option("--time-budget <seconds>", "start no sequence after this long", toNumber)
    .option("--strict", "report as errors what core excuses in SDKv2 replies")
    .option("--baseline <file>", "findings that are known and accepted")
    .option("--html <file>", "write the report as one web page too");
  addRunFlags(command).action(async (manifests: string[], flags: Flags) => {
    const { checkStack } = await import("../check/stack/checkStack.ts");
    const { dryRun, runs, seed, timeBudget, strict, baseline } = flags;
    const report = await checkStack({
      ...runOptionsOf(flags),
      ...defined({ dryRun, runs, seed, timeBudget, strict, baseline, cases: flags.case }),
      manifests,
      providers: providersOf(flags),
      env: Object.fromEntries((flags.env ?? []).map(variableOf)),
    });
    await printReport(report, flags, runs ? () => rerunCommand(command, undefined, report.seed) : undefined);
  });
}
