import { InvalidArgumentError, type Command } from "commander";
import type { StackProvider } from "../engine/setUpDeclared.ts";
import type { StackOptions } from "../engine/stack/StackOptions.ts";
import { plugin } from "../plugin/plugin.ts";
import { variableOf } from "./checkFlags.ts";
import { addRunFlags, collect, defined, runOptionsOf, toNumber, type RunFlags } from "./flags.ts";
import { printReport, type ReportFlags } from "./printReport.ts";
import { readConfig, shadowOf } from "./readConfig.ts";
import { rerunCommand } from "./rerunCommand.ts";

interface StackFlags
  extends
    RunFlags,
    ReportFlags,
    Pick<
      StackOptions,
      | "dryRun"
      | "runs"
      | "seed"
      | "timeBudget"
      | "strict"
      | "baseline"
      | "concurrency"
      | "rereads"
      | "disposable"
      | "inventory"
    > {
  case?: string[];
  config?: string;
  provider?: string[];
  shadow?: string[];
  env?: string[];
}

function collectNamed(value: string, earlier?: string[]): string[] {
  if (!/^[\w-]+=./.test(value)) throw new InvalidArgumentError("Put the provider's name first, as in random=./build.");
  return collect(value, earlier);
}

function providersOf({ provider = [], shadow = [] }: StackFlags): StackOptions["providers"] {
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
    .argument("<file...>", "YAML manifests, .tf files, directories of them, or - for standard input")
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
    .option("--time-budget <seconds>", "end the check after this long, teardown aside", toNumber)
    .option("--concurrency <n>", "sequences at once", toNumber)
    .option("--rereads <n>", "how often to read again from a backend that lags", toNumber)
    .option("-c, --config <file>", "a config file, for its options by type")
    .option("--disposable", "the backend is a throwaway, so generated steps may change any name")
    .option("--inventory <command>", "list the backend's objects before and after the run, and compare")
    .option("--out <dir>", "write each finding's case, and a reproduction for the real CLI")
    .option("--strict", "report as errors what core excuses in SDKv2 replies")
    .option("--baseline <file>", "findings that are known and accepted")
    .option("--html <file>", "write the report as one web page too");
  addRunFlags(command).action(async (manifests: string[], flags: StackFlags) => {
    const { checkStack } = await import("../engine/stack/checkStack.ts");
    const { dryRun, runs, seed, timeBudget, strict, baseline, concurrency, rereads, disposable, inventory } = flags;
    const types = flags.config === undefined ? undefined : (await readConfig(flags.config)).types;
    const report = await checkStack({
      ...runOptionsOf(flags),
      ...defined({
        dryRun,
        runs,
        seed,
        timeBudget,
        strict,
        baseline,
        concurrency,
        rereads,
        disposable,
        inventory,
        types,
        cases: flags.case,
      }),
      manifests,
      providers: providersOf(flags),
      env: Object.fromEntries((flags.env ?? []).map(variableOf)),
    });
    await printReport(report, flags, runs ? () => rerunCommand(command, undefined, report.seed) : undefined);
  });
}
