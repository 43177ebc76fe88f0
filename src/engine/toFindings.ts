import { mapStepInputs, type Case } from "../config/Case.ts";
import type { Node, ProviderDeclaration } from "../config/Configuration.ts";
import { hideInExpressions } from "../config/literalsOf.ts";
import { toStoredCase } from "../config/storedCase.ts";
import { UNIQUE } from "../config/unique.ts";
import { variableNamer } from "../config/variables.ts";
import { standingAlone } from "../config/withParents.ts";
import { Secrets } from "../runtime/Secrets.ts";
import { groupBy } from "../values/groupBy.ts";
import { toInput, type Input } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import type { Block } from "../values/Schema.ts";
import type { CaseLoop } from "./CaseLoop.ts";
import { keysOf } from "./fingerprints.ts";
import type { Finding, Part } from "./Report.ts";
import { findingOf } from "./RunResult.ts";
import { hiddenConfig } from "./setUpSides.ts";
import type { Testbed } from "./Testbed.ts";

/** The case with a variable in place of each secret. */
function withoutSecrets({ harness, driver }: Testbed, sequence: Case): Case {
  const secrets = new Secrets(harness.secrets);
  driver.secure(sequence, UNIQUE, secrets);
  let block: Block | undefined;
  const hideLeaves = variableNamer((leaf, path) => secrets.covers(leaf, block, path));
  const blockAt = (address: string): Block | undefined => (block = driver.facts(sequence, address).block);
  const hideNode = (node: Node, address: string): Node => {
    blockAt(address);
    const hide = <T>(input: T): T => input && (hideInExpressions(input as Input, hideLeaves) as T);
    const { config, forEach, expect, provisioners } = node;
    return {
      ...node,
      ...(toInput({
        config: hide(config),
        forEach: hide(forEach),
        expect: hide(expect),
        provisioners: hide(provisioners),
      }) as object),
    };
  };
  const { configuration, steps, providers } = mapStepInputs(
    sequence,
    (input, address) => (blockAt(address), hideLeaves(input)),
  );
  const hidden = {
    ...sequence,
    configuration: mapObject(configuration, hideNode),
    steps: steps.map((step) =>
      step.op === "apply" && step.nodes ? { ...step, nodes: mapObject(step.nodes, hideNode) } : step,
    ),
  };
  if (!providers) return hidden;
  // Any value of a provider config may be a credential.
  const hideConfig = ({ source, config }: ProviderDeclaration, name: string): ProviderDeclaration =>
    toInput({
      source,
      config: config && Object.keys(config).length > 0 ? hiddenConfig(config, name) : undefined,
    }) as ProviderDeclaration;
  return { ...hidden, providers: mapObject(providers, hideConfig) };
}

/**
 * The findings of loops as a report has them, each fault once, with a case that can be run by itself. In a gate, those
 * of the release are apart.
 */
export function toFindings(
  testbed: Testbed,
  sightings: CaseLoop["sightings"],
  providers: Case["providers"] = {},
): Pick<Part, "findings" | "releaseFindings"> {
  const lists = { findings: [] as Finding[], releaseFindings: [] as Finding[] };
  for (const same of groupBy(sightings, (one) => keysOf({ ...one, paths: [one.path] })[0]).values()) {
    const sighting = same[0] as (typeof same)[number];
    const { sequence, shift } = standingAlone(sighting.case, testbed.fixture?.configuration ?? {});
    const all = { ...providers, ...sequence.providers };
    const stored = toStoredCase(
      withoutSecrets(testbed, Object.keys(all).length > 0 ? { ...sequence, providers: all } : sequence),
    );
    const unknownCreates = same.flatMap((one) => one.unknownCreates ?? []);
    lists[sighting.side === "release" ? "releaseFindings" : "findings"].push({
      ...findingOf(sighting),
      address: stored.format === 2 ? sighting.address : undefined,
      case: stored,
      step: sighting.step + shift,
      occurrences: same.reduce((sum, { occurrences }) => sum + occurrences, 0),
      unknownCreates: unknownCreates.length > 0 ? unknownCreates : undefined,
    });
  }
  return lists;
}
