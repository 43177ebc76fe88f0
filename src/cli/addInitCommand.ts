import type { Command } from "commander";
import { print } from "./print.ts";

export function addInitCommand(program: Command): void {
  program
    .command("init")
    .description("write a config and a vitest suite for the provider in this directory; nothing is overwritten")
    .argument("[provider]", "a path or an address (default: build the Go module here)")
    .action(async (provider: string | undefined) => {
      const { init } = await import("./init/init.ts");
      await print(`${await init(process.cwd(), provider)}\n`);
    });
}
