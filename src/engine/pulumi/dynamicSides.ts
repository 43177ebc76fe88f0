import { dynamicSource, isDynamicProvider, type DynamicFactory } from "../../pulumi/dynamicSource.ts";
import type { Harness, ProviderSetup } from "../../runtime/Harness.ts";
import { toInput, type InputObject } from "../../values/Input.ts";
import type { Sides } from "../Testbed.ts";

/** A dynamic provider and its twin. One that is given as a function has a live twin, which remembers nothing. */
export async function dynamicSides(
  harness: Harness,
  provider: DynamicFactory,
  settings: Record<string, string | undefined> = {},
): Promise<Sides> {
  const setUp = async (forgetful: boolean): Promise<ProviderSetup> => ({
    ...(await harness.setUp(dynamicSource(provider, settings, forgetful), toInput(settings) as InputObject)),
    // Its host configures it.
    unconfigured: true,
    dynamic: true,
  });
  const real = await setUp(false);
  return isDynamicProvider(provider) ? { real, twin: "replay" } : { real, twin: "live", shadow: await setUp(true) };
}
