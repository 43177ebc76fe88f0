import type { Command } from "commander";
import type { ProviderSource } from "../provider/Provider.ts";
import { count } from "../report/formatResource.ts";
import { UsageError } from "../values/UsageError.ts";
import { addCheckFlags, checkOptionsOf, type CheckFlags } from "./checkFlags.ts";
import { print } from "./print.ts";
import { withProgress } from "./withProgress.ts";

export function addRecordCommand(program: Command): void {
  const command = program
    .command("record")
    .description("record the states that a release makes, to gate later builds without it")
    .argument("<provider>", "a path or an address")
    .argument("<file>", "the recording to write, ending in .json");
  addCheckFlags(command).action(async (name: string, path: string, flags: CheckFlags) => {
    if (name.endsWith(".json") || !path.endsWith(".json"))
      throw new UsageError("give the provider first, then a file name that ends in .json");
    const { recordProvider } = await import("../engine/recordings/recordProvider.ts");
    const options = await checkOptionsOf([name], flags);
    const provider = [options.provider].flat()[0] as ProviderSource;
    const { types, seed } = await withProgress(
      (onProgress) => recordProvider(path, { onProgress, ...options, provider }),
      Boolean(options.log),
    );
    const resources = Object.entries(types).map(([type, { objects }]) => ({ type, objects: objects.length }));
    const lines = resources.map(({ type, objects }) => `${type}: ${count(objects, "object")}`);
    const text = flags.json
      ? JSON.stringify({ path, seed, resources }, null, 2)
      : [...lines, `Wrote ${path} (seed ${seed}).`].join("\n");
    await print(`${text}\n`);
  });
}
