import { nodesOf, type Case } from "../../config/Case.ts";
import type { Configuration } from "../../config/Configuration.ts";
import { flatNames } from "../../config/hcl/write/flatNames.ts";
import { freeName } from "../../config/hcl/write/freeName.ts";
import { Variables } from "../../config/hcl/write/Variables.ts";
import type { WriteContext } from "../../config/hcl/write/WriteContext.ts";
import type { Link } from "../../config/Link.ts";
import { hasProvider, nameOf } from "../../config/NodeName.ts";
import { toCase } from "../../config/storedCase.ts";
import { expandUnique, uniquePrefix } from "../../config/unique.ts";
import type { Finding, Report } from "../../engine/Report.ts";
import { RULES } from "../../rules/RULES.ts";
import type { Input } from "../../values/Input.ts";
import { makeBlock, schemaOf } from "../../values/Schema.ts";
import { faultyNode } from "../faultyNode.ts";
import { impliedProvider, stagedProviders, type StagedProvider } from "./stagedProviders.ts";

const BUILT_IN = "terraform_data";
/** The key of an instance may hold the prefix of the run that found the fault, or its placeholder. */
const ANY_PREFIX = /(?<=\[.*)(tfs\d[a-z\d]{6}|\{\{unique\}\})/g;
const NO_SCHEMA = makeBlock({});

/** What it takes to stage one finding. */
export interface Scene {
  report: Report;
  finding: Finding;
  /** Its steps end with the one that shows the fault, and its names have a concrete prefix. */
  sequence: Case;
  /** The node at fault, and which instance of it. The target is empty if the fault is in no node. */
  faulty: Pick<Link, "target" | "instance">;
  /** That of the node at fault comes first. A candidate is left out where it plays no part. */
  providers: StagedProvider[];
  /** The fault is in what the candidate makes of the release's last step. */
  compared: boolean;
  /** How the names of the `terraform_data` that keep values unknown begin. */
  holders: string;
  /** The name of the resource that an import step plans. */
  imported: string;
  variables: Variables;
  flatName(address: string): string;
  /** For writing a configuration with the schemas of the side that takes a step. */
  contextAt(index: number, configuration: Configuration): WriteContext;
}

/** Undefined if the finding has no case, or a node no schema, as a Pulumi one. */
export function sceneOf(report: Report, finding: Finding): Scene | undefined {
  if (!finding.case) return undefined;
  const prefix = uniquePrefix();
  const whole = expandUnique(toCase(finding.case) as unknown as Input, prefix) as unknown as Case;
  const sequence = { ...whole, steps: whole.steps.slice(0, (finding.step ?? whole.steps.length) + 1) };
  const faulty = faultyNode({ ...finding, address: finding.address?.replace(ANY_PREFIX, prefix) });
  const nodes = nodesOf(sequence);
  const providerOf = stagedProviders(report, finding);
  const served = nodes.filter(([address]) => hasProvider(nameOf(address)) && nameOf(address).type !== BUILT_IN);
  const used = [...served.filter(([address]) => address === faulty.target), ...served].map((one) => providerOf(...one));
  if (used.includes(undefined)) return undefined;

  const handover = sequence.steps.findIndex(({ op }) => op === "handover");
  const ofRelease = handover < 0 && report.releaseFindings.includes(finding);
  const providers = [...new Set(used as StagedProvider[])].map((one) =>
    ofRelease ? { ...one, candidate: undefined } : one,
  );
  const flatName = flatNames(nodes.map(([address]) => address));
  let holders = "step_";
  while (nodes.some(([address]) => flatName(address).startsWith(`${BUILT_IN}.${holders}`))) holders = `_${holders}`;
  const imported = freeName("imported", new Set(nodes.map(([address]) => nameOf(flatName(address)).name)));
  const variables = new Variables();
  // A candidate neither applies nor takes an expectation, so it is not behind a fault of the configuration.
  const compared = handover < 0 && providers[0]?.candidate !== undefined && !RULES[finding.rule].ofConfiguration;
  return {
    report,
    finding,
    sequence,
    faulty,
    providers,
    compared,
    holders,
    imported,
    variables,
    flatName,
    contextAt: (index, configuration) => ({
      configuration,
      variables,
      flatName,
      bind(address, node) {
        const [{ type }, own] = [nameOf(address), providerOf(address, node)];
        if (!own) return { block: NO_SCHEMA };
        const schema = (handover >= 0 && index > handover && own.candidate?.schema?.()) || own.schema;
        const provider = own.name === impliedProvider(type) ? undefined : own.name;
        return { block: schemaOf(schema, type)?.block ?? NO_SCHEMA, provider };
      },
    }),
  };
}
