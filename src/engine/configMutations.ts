import { callOf, invoke } from "../provider/Call.ts";
import { METHODS } from "../provider/METHODS.ts";
import { Scratch } from "../provider/Scratch.ts";
import { mutationFaults } from "../rules/twinFaults.ts";
import { takesConfig, type Harness, type ProviderSetup } from "../runtime/Harness.ts";
import { MutationWatch } from "../shadow/MutationWatch.ts";
import { toConfig } from "../values/toConfig.ts";
import type { Finding } from "./Report.ts";
import { toFinding } from "./toFinding.ts";

/** Changes that an in-process provider makes to its provider config, which no sequence is there to see. */
export async function configMutations(
  { secrets, limits }: Harness,
  { source, manager, schema, config }: ProviderSetup,
): Promise<Finding[]> {
  if (source.kind === "plugin" || !takesConfig(schema) || limits.stopped) return [];
  const provider = await manager.start(source.name, { scratch: new Scratch() });
  const [watch, block] = [new MutationWatch(), schema.provider];
  const call = callOf(
    "configure",
    METHODS.configure,
    { config: toConfig(block, config, "apply") },
    { type: "provider", address: "provider", block },
  );
  await watch.intercept(call, (own) => invoke(provider, own)).finally(() => manager.release(provider));
  // The values are provider config, so only their places are shown.
  const places = watch.mutations().map((one) => ({ ...one, expected: undefined, actual: undefined }));
  return mutationFaults(places).map((found) => toFinding(found, "provider", secrets));
}
