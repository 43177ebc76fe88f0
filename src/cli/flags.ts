import { InvalidArgumentError, type Command } from "commander";
import type { RunOptions } from "../runtime/RunOptions.ts";
import { interruption } from "./handleSignals.ts";

export function collect(value: string, earlier: string[] | false = []): string[] {
  return [...(earlier || []), value];
}

export function toNumber(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

export interface RunFlags extends Omit<RunOptions, "signal"> {
  json?: boolean;
}

/** Adds the flags of every command that starts providers. */
export function addRunFlags(command: Command): Command {
  return command
    .option("--timeout <seconds>", "the time that one call may take (default: adapts to the provider)", toNumber)
    .option("--max-applies <n>", "the most apply calls of the whole run", toNumber)
    .option("--rate <n>", "the most calls per second", toNumber)
    .option("--ledger <dir>", "where created objects are noted (default: .tfshadow/ledger)")
    .option("--log", "show the provider's own log on standard error")
    .option("--json", "print the report as one JSON object");
}

/** The options that were set, less those that were not, so that they can be laid over others. */
export function defined<T extends object>(options: T): T {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as T;
}

export function runOptionsOf({ timeout, maxApplies, rate, ledger, log }: RunFlags): RunOptions {
  return defined({ timeout, maxApplies, rate, ledger, log, signal: interruption });
}
