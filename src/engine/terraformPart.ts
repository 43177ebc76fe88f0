import { existsSync } from "node:fs";
import type { ProviderDeclaration } from "../config/Configuration.ts";
import type { Outline } from "../gate/outline.ts";
import { schemaChanges } from "../gate/schemaChanges.ts";
import type { ProviderSetup } from "../runtime/Harness.ts";
import { Secrets } from "../runtime/Secrets.ts";
import { builtinProvider } from "../terraform/builtinProvider.ts";
import type { ProviderSchema } from "../values/Schema.ts";
import type { CaseLoop } from "./CaseLoop.ts";
import type { Finding, Part } from "./Report.ts";
import { describeProviders } from "./setUpSides.ts";
import type { Tally } from "./Tally.ts";
import type { TerraformTestbed } from "./terraformTestbed.ts";
import { UNDER_TEST, type Sides } from "./Testbed.ts";
import { toFinding } from "./toFinding.ts";
import { toFindings } from "./toFindings.ts";

/** The findings for the changes from a release's schemas to its candidate's. */
export function schemaFindings(type: string, before: Outline, candidate: ProviderSchema | undefined): Finding[] {
  const faults = candidate ? schemaChanges(type, before, candidate) : [];
  return faults.map((found) => ({ ...toFinding(found, type, new Secrets()), details: [] }));
}

/** What a case must say of a provider to be run by itself. The one that is `tested` needs no source. */
function declarationOf({ source, executable, config }: ProviderSetup, tested?: Sides): ProviderDeclaration {
  const isPath = /^[.~/]|^[a-z]:/i.test(source.name) || existsSync(source.name);
  return {
    source: source === tested?.real.source ? undefined : executable && (isPath ? executable : source.name),
    config,
  };
}

/**
 * What the loops on a testbed add to a report, after the `findings` that no case is involved in. The case of each of
 * their own comes to say how the `declared` providers are run.
 */
export function terraformPart(
  testbed: TerraformTestbed,
  {
    tally,
    sightings,
    findings,
    declared,
  }: { tally: Tally; sightings: CaseLoop["sightings"]; findings: Finding[]; declared: string[] },
): Part {
  const { providers, optionsFor } = testbed;
  const own = [...providers].filter(([name, { real }]) => declared.includes(name) && real.source !== builtinProvider);
  const lists = toFindings(
    testbed,
    sightings,
    Object.fromEntries(own.map(([name, { real }]) => [name, declarationOf(real, providers.get(UNDER_TEST))])),
  );
  const resources = tally.reports.map((report) => {
    const { importId } = optionsFor(report.type);
    return { ...report, importId: typeof importId === "function" || importId };
  });
  return {
    sequences: tally.sequences,
    ...describeProviders(providers),
    ...lists,
    findings: [...findings, ...lists.findings],
    resources,
  };
}
