import type { Command } from "commander";
import { plugin } from "../plugin/plugin.ts";
import { printable } from "../report/formatFinding.ts";
import { addRunFlags, runOptionsOf, type RunFlags } from "./flags.ts";
import { print } from "./print.ts";
import { readConfig } from "./readConfig.ts";

export function addSweepCommand(program: Command): void {
  const command = program
    .command("sweep")
    .description("destroy what a killed run has left behind")
    .argument("[provider]", "use this binary in place of the one that the run used")
    .option(
      "--dismiss [text]",
      "strike out the creates that never answered: all, or those whose listing holds the text",
    );
  addRunFlags(command).action(async (name: string | undefined, flags: RunFlags & { dismiss?: true | string }) => {
    // With --ledger, a config file that no longer loads cannot stand in the way.
    const ledger = flags.ledger ?? (await readConfig(undefined)).ledger;
    const { sweep } = await import("../engine/sweep.ts");
    const report = await sweep({
      ledger,
      ...runOptionsOf(flags),
      dismiss: flags.dismiss,
      provider: name === undefined ? name : plugin(name),
    });
    const lines = [
      ...report.destroyed.map(({ resource, object }) => `Destroyed ${resource} ${object}`),
      ...report.leaks.map(({ resource, object, reason }) => `Could not destroy ${resource} ${object}: ${reason}`),
      ...report.unknownCreates.map(({ resource, object }) => `A create never answered; look for ${resource} ${object}`),
      ...(report.unknownCreates.length > 0 ? ["Once you have, sweep again with --dismiss."] : []),
      ...report.dismissed.map(({ resource, object }) => `Dismissed ${resource} ${object}`),
      ...report.inProgress.map((path) => `Left alone, since its run may be in progress: ${path}`),
    ];
    process.exitCode = report.ok ? 0 : 1;
    const text = flags.json
      ? JSON.stringify(report, null, 2)
      : printable(lines.join("\n") || "Nothing was left behind.");
    await print(`${text}\n`);
  });
}
