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
import { print } from "./print.ts";
import { checkReportFlags } from "./printReport.ts";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
let help = "";
const program = new Command("tfshadow")
  .description("Finds bugs in Terraform and OpenTofu providers.")
  .version(version)
  .exitOverride()
  .configureOutput({ writeOut: (text) => (help += text) })
  .hook("preAction", (_, command) => checkReportFlags(command.opts()));
addCheckCommand(program);
addInitCommand(program);
addRecordCommand(program);
addStackCommand(program);
addSweepCommand(program);
handleSignals();

try {
  await program.parseAsync().catch((error: unknown) => {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return help ? print(help) : undefined;
  });
} catch (error) {
  console.error(error instanceof UsageError ? `tfshadow: ${printable(error.message)}` : error);
  // An error that was found outranks an output that could not be written.
  process.exitCode ||= 2;
}
// An in-process provider may hold the event loop open.
process.stdout.write("", () => process.stderr.write("", () => process.exit()));
