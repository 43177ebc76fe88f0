import type { Case } from "../../config/Case.ts";
import { linkGraph } from "../../config/linkGraph.ts";
import type { InputObject } from "../../values/Input.ts";
import type { Configuration } from "../../config/Configuration.ts";
import type { GraphNode } from "../../config/Graph.ts";
import { graphsOf } from "../../config/graphsOf.ts";
import { loadStack } from "../../config/loadStack.ts";
import { hasProvider } from "../../config/NodeName.ts";
import type { NamedCase } from "../../config/readCases.ts";
import { checkShape } from "../../files/checkShape.ts";
import { outlineOf } from "../../gate/outline.ts";
import type { CaseSource } from "../../generate/CaseSource.ts";
import { simplerCases } from "../../generate/simplerCases.ts";
import { RULES } from "../../rules/RULES.ts";
import { blockOf } from "../../terraform/DeploymentSetting.ts";
import { UsageError } from "../../values/UsageError.ts";
import { CaseLoop } from "../CaseLoop.ts";
import { generatorOptions, seedFor } from "../generatorOptions.ts";
import { Validator } from "../Validator.ts";
import { casesOf, randomSeed } from "../prepare.ts";
import { inTurns } from "../inTurns.ts";
import type { Part, Report } from "../Report.ts";
import { reportOn } from "../reportOn.ts";
import { Tally } from "../Tally.ts";
import { schemaFindings, terraformPart } from "../terraformPart.ts";
import type { TerraformTestbed } from "../terraformTestbed.ts";
import { prepareStack } from "./prepareStack.ts";
import { stackOptionsShape, type StackOptions } from "./StackOptions.ts";
import { withStackCases } from "./withStackCases.ts";

/**
 * Applies a stack, tests it and destroys it, through the real side and its twins; then does the same for generated
 * sequences of changes to it. Findings are in the report; this rejects, with a `UsageError`, only if the check could not
 * be made.
 *
 * @example
 * const report = await checkStack({ manifests: "stack.yaml", runs: 20 });
 */
export async function checkStack(options: StackOptions): Promise<Report> {
  checkShape(stackOptionsShape, options, "options");
  if (options.dryRun && (options.runs || options.cases))
    throw new UsageError("a dry run applies nothing, so it cannot run sequences; leave out the runs and cases");
  const seed = options.seed ?? randomSeed();
  const stack = await loadStack(options.manifests);
  const cases = await casesOf(options, { stack: stack.written.configuration });
  const report = await reportOn({ ...options, seed, partial: true }, async (harness) => {
    const { testbed, checked } = await prepareStack(harness, stack, options, cases);
    return [await runStack(testbed, checked, { ...options, seed }).finally(() => testbed.workers.close())];
  });
  return { ...report, dryRun: options.dryRun };
}

function runWritten(loop: CaseLoop, { options }: TerraformTestbed, stack: NamedCase): Promise<void> {
  return loop.run(
    { next: async () => stack.sequence, shrink: simplerCases },
    { runs: 1, given: [stack], isFinal: ({ rule }) => Boolean(options.dryRun || RULES[rule].ofConfiguration) },
  );
}

async function generatedOver(
  testbed: TerraformTestbed,
  configuration: Configuration,
  seed: number,
): Promise<CaseSource> {
  // fast-check is slow to load, and the stack as written does without it.
  const { stackSource } = await import("../../generate/stackSource.ts");
  const { focusedSource } = await import("../../generate/focusedSource.ts");
  const graph = linkGraph(configuration);
  testbed.driver.guard.watch(configuration);
  const focusOn = (focus: string): Required<CaseSource> => {
    const [node, validator] = [graph.find(({ address }) => address === focus)!, new Validator(testbed)];
    const caseOf = (overlay: InputObject): Case => ({
      format: 2,
      configuration,
      focus,
      steps: [{ op: "apply", config: { [focus]: overlay } }],
    });
    const options = { ...generatorOptions(testbed, graph, node), configuration, focus, seed: seedFor(seed, focus) };
    return validator.serve(
      focusedSource({ ...options, validate: (overlay) => validator.errorsOf(node, overlay, caseOf) }),
    );
  };
  const hasBackend = ({ type, declared }: GraphNode): boolean =>
    testbed.providers.get(testbed.driver.providerOf(type, declared).name)!.real.backend;
  return stackSource({
    configuration,
    seed: seedFor(seed, "stack"),
    hasBackend,
    focusOn,
  });
}

async function runStack(
  testbed: TerraformTestbed,
  [stack, ...cases]: NamedCase[],
  options: StackOptions & { seed: number },
): Promise<Part> {
  const [{ providers, driver }, written] = [testbed, stack!.sequence];
  const { runs = 0, timeBudget, dryRun, seed } = options;
  const byType = new Map(
    graphsOf(written).flatMap((graph) => graph.filter(hasProvider).map((node) => [node.type, node] as const)),
  );
  const [first = ""] = byType.keys();
  const tally = new Tally([...byType.keys()]);
  const notChecked = dryRun ? ["Everything after the plan, expectations included: this was a dry run."] : [];
  const found = await inTurns(testbed, [first], timeBudget, async (turn) => {
    const loop = new CaseLoop(testbed, tally, first, turn);
    await (options.cases ? loop.runCases(cases, runs || 1) : runWritten(loop, testbed, stack!));
    const fails = loop.errorsOfGiven().some(({ halts }) => halts);
    if (runs > 0 && !options.cases) {
      if (fails) tally.miss(first, "No sequence was generated, since the stack as written fails.");
      else await loop.run(await generatedOver(testbed, written.configuration, seed), { runs });
    }
    return loop.sightings;
  });

  const findings = [...byType].flatMap(([type, node]) =>
    schemaFindings(type, outlineOf(blockOf(node, driver)), driver.providerOf(type, node.declared).candidate),
  );
  const part = terraformPart(testbed, { tally, sightings: found.flat(), findings, declared: [...providers.keys()] });
  return {
    ...part,
    findings: withStackCases(part.findings),
    releaseFindings: withStackCases(part.releaseFindings),
    resources: part.resources.map((report) => ({ ...report, sequences: tally.of(first).sequences })),
    notChecked: [...notChecked, ...part.notChecked],
  };
}
