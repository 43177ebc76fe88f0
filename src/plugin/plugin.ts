import { resolve } from "node:path";
import type { ProviderSource } from "../provider/Provider.ts";
import { launch } from "./launch.ts";
import { addressOf } from "./locate/addressOf.ts";
import { attach } from "./locate/attach.ts";
import { executablesIn } from "./locate/executablesIn.ts";
import { locatePath } from "./locate/locatePath.ts";
import { runningProvider } from "./locate/runningProvider.ts";
import { providerTypeOf } from "./pluginEnvironment.ts";
import { pluginProvider } from "./pluginProvider.ts";

/**
 * A provider binary that speaks plugin protocol 5 or 6. Nothing is installed or started until a check needs it. If
 * `TF_REATTACH_PROVIDERS` names the provider, that process is used.
 *
 * @param name The path of the executable or of its directory, or an address: `[HOST/]NAMESPACE/TYPE[@VERSION]`.
 * @param from The directory that a relative path starts at, and whose `.terraform` is searched. Default: the working one.
 * @example plugin("./terraform-provider-example")
 * @example plugin("hashicorp/random@3.6.0")
 */
export function plugin(name: string, from: string = process.cwd()): ProviderSource {
  const address = addressOf(name, from);
  let located: Promise<string> | undefined;
  async function find(): Promise<string> {
    if (!address) return locatePath(name, from);
    const { locateAddress } = await import("./locate/locateAddress.ts");
    return locateAddress(address, from);
  }
  const locate = (): Promise<string> =>
    (located ??= find().catch((error: unknown) => {
      located = undefined;
      throw error;
    }));
  const launched: ProviderSource = {
    name,
    kind: "plugin",
    locate,
    start: async (options) => pluginProvider(name, await launch(await locate(), options), options.schema),
  };

  const path = resolve(from, name);
  const endpoint = runningProvider(address ?? { type: providerTypeOf(executablesIn(path)[0] ?? path) });
  if (!endpoint) return launched;
  return {
    name,
    kind: "plugin",
    detached: launched,
    start: async (options) => pluginProvider(name, await attach(name, endpoint), options.schema),
  };
}
