import type { Finding, ProviderInfo, Report } from "../../check/Report.ts";
import { mapResourceInputs, type ResourceStep } from "../../config/ResourceCase.ts";
import { expandUnique, uniquePrefix } from "../../config/unique.ts";
import { makeBlock, schemaOf, type Block } from "../../values/Schema.ts";

/** What it takes to stage one finding. */
export interface Scene {
  finding: Finding;
  /** The steps up to the one that shows the fault, with a concrete prefix in their names. */
  steps: ResourceStep[];
  real?: ProviderInfo;
  candidate?: ProviderInfo;
  /** The fault is in what the candidate makes of the release's last step. */
  compared: boolean;
  validateOnly: boolean;
  /** The user's template for import IDs, or true if it is a function. */
  importId?: string | true;
  providerBlock: Block;
  /** The schema of the side that takes a step. */
  blockAt(index: number): Block;
}

/** Undefined if the finding has no case, or its provider no schema, as a Pulumi one. */
export function sceneOf(report: Report, finding: Finding): Scene | undefined {
  if (finding.case?.format !== 1) return undefined;
  const prefix = uniquePrefix();
  const all = mapResourceInputs(finding.case, (input) => expandUnique(input, prefix)).steps;
  const steps = all.slice(0, (finding.step ?? all.length) + 1);
  const releases = report.providers.filter(({ role }) => role === "real");
  const real = releases.find(({ name }) => name === finding.release) ?? releases[0];
  const candidate = report.providers.find(({ role }) => role === "candidate");
  const handover = steps.findIndex(({ op }) => op === "handover");
  // A recording has no schema of its own.
  const [before, after] = [(real?.schema ?? candidate?.schema)?.(), candidate?.schema?.()];
  if (!before) return undefined;
  const ofRelease = report.releaseFindings.includes(finding);
  return {
    finding,
    steps,
    real,
    candidate: handover >= 0 || !ofRelease ? candidate : undefined,
    compared: candidate !== undefined && handover < 0 && !ofRelease,
    validateOnly: report.validateOnly,
    importId: report.resources.find(({ type }) => type === finding.resource)?.importId,
    providerBlock: before.provider,
    blockAt(index) {
      const schema = handover >= 0 && index > handover ? after : before;
      return (schema && schemaOf(schema, finding.resource)?.block) ?? makeBlock({});
    },
  };
}
