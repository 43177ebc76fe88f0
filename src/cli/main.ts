#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { printable } from "../report/formatFinding.ts";
import { UsageError } from "../values/UsageError.ts";
import { addCheckCommand } from "./addCheckCommand.ts";
import { addInitCommand } from "./addInitCommand.ts";
import { addRecordCommand } from "./addRecordCommand.ts";
import { addStackCommand } from "./addStackCommand.ts";
import { addSweepCommand } from "./addSweepCommand.ts";
import { handleSignals } from "./handleSignals.ts";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
const program = new Command("tfshadow")
  .description("Finds bugs in Terraform and OpenTofu providers.")
  .version(version)
  .exitOverride();
addCheckCommand(program);
addInitCommand(program);
addRecordCommand(program);
addStackCommand(program);
addSweepCommand(program);
handleSignals();

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    console.error(error instanceof UsageError ? `tfshadow: ${printable(error.message)}` : error);
    process.exitCode = 2;
  }
}
// An in-process provider may hold the event loop open.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
