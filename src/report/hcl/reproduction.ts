import { readFileSync } from "node:fs";
import { fileOf, hclBlock, objectOf, quote, type Assignment } from "../../config/hcl/syntax.ts";
import { configBlock } from "../../config/hcl/write/configBlock.ts";
import type { Finding, ProviderInfo, Report } from "../../engine/Report.ts";
import { runScript, stepFile } from "./runScript.ts";
import { sceneOf, type Scene } from "./Scene.ts";
import { stepsHcl } from "./stepsHcl.ts";

/** A recording has no executable either, but its release has one that the user can name. */
function isInProcess(info?: ProviderInfo): boolean {
  return info?.schema !== undefined && info.executable === undefined;
}

function providersHcl({ providers, report, contextAt, variables }: Scene): string {
  // The script gives the CLI each binary under this address, whatever its file or its published address is called.
  const sources = providers.map(({ name }): Assignment => [
    name,
    objectOf([["source", quote(`tfshadow.invalid/local/${name}`)]]),
  ]);
  const configs = providers.map(({ name, real, candidate, schema }) => {
    const { config } = real.schema ? real : (candidate ?? real);
    const configured = !report.validateOnly && Object.keys(config).length > 0;
    return configured ? configBlock(`provider ${quote(name)}`, schema.provider, config, contextAt(0, {})) : "";
  });
  return fileOf([
    hclBlock("terraform", [], [hclBlock("required_providers", sources)]),
    ...configs,
    ...variables.declarations,
  ]);
}

/**
 * The files, by relative path, that show a finding under the real `tofu` or `terraform`: `sh run.sh` runs them.
 * Undefined if there is nothing to run, because the finding has no case or one of its providers is no plugin.
 */
export function reproduction(report: Report, finding: Finding): Record<string, string> | undefined {
  const scene = sceneOf(report, finding);
  if (!scene || scene.providers.some(({ real, candidate }) => isInProcess(real) || isInProcess(candidate)))
    return undefined;
  // Each of these may declare variables that the next lists.
  const steps = stepsHcl(scene);
  const files: Record<string, string> = {
    "providers.tf": providersHcl(scene),
    "run.sh": runScript(scene, steps),
    "lib.sh": readFileSync(new URL("lib.sh", import.meta.url), "utf8"),
  };
  for (const [index, { hcl, known, expected }] of steps.entries()) {
    if (hcl) files[stepFile(index)] = hcl;
    if (known) files[stepFile(index, "known")] = known;
    if (expected) files[stepFile(index, "expected")] = expected;
  }
  return files;
}
