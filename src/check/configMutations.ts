import { Scratch } from "../provider/Scratch.ts";
import { providerPair } from "../shadow/providerPair.ts";
import { toConfig } from "../values/toConfig.ts";
import { takesConfig, type Harness, type Setup } from "./Harness.ts";
import type { Finding } from "./Report.ts";
import { toFinding } from "./toFinding.ts";
import { twinFaults } from "./twinFaults.ts";

/** Changes that an in-process provider makes to its provider config, which no sequence is there to see. */
export async function configMutations(
  { secrets, limits }: Harness,
  { source, manager, schema, config }: Setup,
): Promise<Finding[]> {
  if (source.kind === "plugin" || !takesConfig(schema) || limits.stopped) return [];
  const provider = await manager.start(source.name, { scratch: new Scratch() });
  const { real, mutations } = providerPair(provider, schema);
  await real.configure({ config: toConfig(schema.provider, config, "apply") }).finally(() => manager.release(provider));
  // The values are provider config, so only their places are shown.
  return twinFaults({ errors: () => [], mutations })
    .map((fault) => ({ ...fault, violations: fault.violations.map(({ path, message }) => ({ path, message })) }))
    .map((fault) => toFinding(fault, "provider", secrets));
}
