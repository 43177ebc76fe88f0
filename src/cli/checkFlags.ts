import type { Command } from "commander";
import type { CheckOptions } from "../engine/CheckOptions.ts";
import { UsageError } from "../values/UsageError.ts";
import { addRunFlags, collect, defined, runOptionsOf, toNumber, type RunFlags } from "./flags.ts";
import { readConfig, sideOf } from "./readConfig.ts";

export interface CheckFlags
  extends
    RunFlags,
    Pick<CheckOptions, "runs" | "seed" | "timeBudget" | "concurrency" | "rereads" | "regressions" | "disposable"> {
  config?: string;
  resource?: string[];
  parent?: string[];
  examples?: string[] | false;
  case?: string[];
  providerConfig?: string;
  env?: string[];
  fixture?: string[];
}

/** Adds the flags that say what to run, which `check` and `record` share. */
export function addCheckFlags(command: Command): Command {
  command
    .option(
      "-r, --resource <type>",
      "a type to check, as a glob; data sources are data.TYPE, and !GLOB leaves types out (repeatable)",
      collect,
    )
    .option(
      "--parent <type>",
      "a further type, as a glob, that may be created for those to live in (repeatable)",
      collect,
    )
    .option(
      "--examples <path>",
      "a checkout, folder or file of examples and docs (repeatable; default: the working directory, if it is a provider's repository)",
      collect,
    )
    .option("--no-examples", "read no examples or docs")
    .option(
      "--case <file>",
      "run this case (JSON, a .tf file or a directory of 1.tf, 2.tf, …), or a directory of cases, and generate nothing (repeatable)",
      collect,
    )
    .option("--regressions <dir>", "saved cases to run before the generated ones")
    .option("--provider-config <file>", "the provider config, as HCL (.tf, .tfvars), JSON or YAML")
    .option("--env <name[=value]>", "pass a variable to the provider (repeatable)", collect)
    .option("--fixture <file>", "a stack to apply first, for configs to refer to (repeatable)", collect)
    .option("-c, --config <file>", "options and hints (default: tfshadow.config.{mjs,js,json,yaml})")
    .option("--disposable", "the backend is a throwaway, so check singletons and literal names too")
    .option("--runs <n>", "sequences per type; with --case, repeats", toNumber)
    .option("--seed <n>", "reproduce an earlier run", toNumber)
    .option("--time-budget <seconds>", "end the check after this long, teardown aside", toNumber)
    .option("--concurrency <n>", "sequences at once", toNumber)
    .option("--rereads <n>", "how often to read again from a backend that lags", toNumber);
  return addRunFlags(command);
}

export function variableOf(flag: string): [string, string] {
  const at = flag.indexOf("=");
  const value = at < 0 ? process.env[flag] : flag.slice(at + 1);
  if (value === undefined)
    throw new UsageError(`--env ${flag}: the variable is not set; export it, or write --env ${flag}=VALUE`);
  return [at < 0 ? flag : flag.slice(0, at), value];
}

/** The config file's options, with the command line's laid over them. */
export async function checkOptionsOf(providers: string[], flags: CheckFlags): Promise<CheckOptions> {
  const file = await readConfig(flags.config);
  const provider = providers.length > 0 ? providers.map((name) => sideOf(name)) : file.provider;
  if (!provider)
    throw new UsageError("name a provider: a path, an address such as hashicorp/random@3.9.0, or a recording");
  const { fixture, runs, seed, timeBudget, concurrency, rereads, regressions, providerConfig, disposable } = flags;
  return {
    ...file,
    ...runOptionsOf(flags),
    ...defined({
      resources: flags.resource,
      parents: flags.parent,
      examples: flags.examples === false ? [] : flags.examples,
      cases: flags.case,
      fixture,
      runs,
      seed,
      timeBudget,
      concurrency,
      rereads,
      regressions,
      providerConfig,
      disposable,
    }),
    env: { ...file.env, ...Object.fromEntries((flags.env ?? []).map(variableOf)) },
    provider,
  };
}
