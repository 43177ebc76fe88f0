import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { ProviderSource } from "../provider/Provider.ts";
import { UsageError } from "../values/UsageError.ts";
import { launch } from "./launch.ts";
import { pluginProvider } from "./pluginProvider.ts";

/**
 * A provider binary that speaks plugin protocol 5 or 6. Nothing is started until a check needs it.
 *
 * @param name The path of the executable.
 * @param from The directory that a relative path starts at. Default: the working directory.
 * @example plugin("./terraform-provider-example")
 */
export function plugin(name: string, from: string = process.cwd()): ProviderSource {
  async function locate(): Promise<string> {
    const path = resolve(from, name);
    if (!(await stat(path).catch(() => undefined))?.isFile())
      throw new UsageError(`there is no provider file at ${path}`);
    return path;
  }
  return {
    name,
    kind: "plugin",
    locate,
    start: async (options) => pluginProvider(name, await launch(await locate(), options), options.schema),
  };
}
