import type { Finding, ProviderInfo, Report } from "../../check/Report.ts";
import { fileOf, hclBlock, objectOf, quote } from "../../config/hcl/syntax.ts";
import { bareType } from "../../values/Schema.ts";
import { configBlock } from "./configBlock.ts";
import { runScript, stepFile } from "./runScript.ts";
import { sceneOf } from "./Scene.ts";
import { scriptLibrary } from "./scriptLibrary.ts";
import { writeSteps } from "./stepsHcl.ts";
import { Variables } from "./Variables.ts";

/** A recording has no executable either, but its release has one that the user can name. */
function isInProcess(info?: ProviderInfo): boolean {
  return info?.schema !== undefined && info.executable === undefined;
}

/**
 * The files, by relative path, that show a finding under the real `tofu` or `terraform`: `sh run.sh` runs them.
 * Undefined if there is nothing to run, because the finding has no case or the provider is no plugin.
 */
export function reproduction(report: Report, finding: Finding): Record<string, string> | undefined {
  const scene = sceneOf(report, finding);
  if (!scene?.real || isInProcess(scene.real) || isInProcess(scene.candidate)) return undefined;
  // The CLI finds a provider by the first word of a type, whatever its file or its published address is called.
  const name = bareType(finding.resource).split("_")[0] as string;
  const source = `tfshadow.invalid/local/${name}`;
  const variables = new Variables();
  const steps = writeSteps(scene, variables);
  const { config } = scene.real.schema ? scene.real : (scene.candidate ?? scene.real);
  const configured = !scene.validateOnly && Object.keys(config).length > 0;
  const required = hclBlock("required_providers", [[name, objectOf([["source", quote(source)]])]]);
  const files: Record<string, string> = {
    "providers.tf": fileOf([
      hclBlock("terraform", [], [required]),
      configured ? configBlock(`provider ${quote(name)}`, scene.providerBlock, config, { variables }) : "",
      ...variables.declarations,
    ]),
    // Validation takes every variable as unknown.
    "run.sh": runScript(scene, steps, source, scene.validateOnly ? [] : variables.names),
    "lib.sh": scriptLibrary,
  };
  for (const [index, { hcl, known }] of steps.entries()) {
    if (hcl) files[stepFile(index)] = hcl;
    if (known) files[stepFile(index, true)] = known;
  }
  return files;
}
