import type { Case } from "../../config/Case.ts";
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
import { builtinProvider } from "../../terraform/builtinProvider.ts";
import { blockOf } from "../../terraform/DeploymentSetting.ts";
import { UsageError } from "../../values/UsageError.ts";
import { CaseLoop } from "../CaseLoop.ts";
import { schemaFindings, withImportIds } from "../checkLive.ts";
import { generatedSources, seedFor } from "../generatedSource.ts";
import { declarationOf } from "../otherProviders.ts";
import { casesOf, randomSeed } from "../prepare.ts";
import type { Part, Report } from "../Report.ts";
import { reportOn } from "../reportOn.ts";
import type { Sighting } from "../RunResult.ts";
import { describeProviders } from "../setUpSides.ts";
import { Tally } from "../Tally.ts";
import { toFindings } from "../toFindings.ts";
import { withHookSteps } from "../withHookSteps.ts";
import { prepareStack, type PreparedStack } from "./prepareStack.ts";
import { stackOptionsShape, type StackOptions } from "./StackOptions.ts";
import { withStackCase } from "./withStackCase.ts";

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
    const prepared = await prepareStack(harness, stack, options, cases);
    return [
      await runStack(prepared, stack.written, cases, { ...options, seed }).finally(() =>
        prepared.testbed.workers.close(),
      ),
    ];
  });
  return { ...report, sequences: report.resources[0]?.sequences };
}

/** Runs the stack as written. Gives false if that does not get through. */
async function runWritten(loop: CaseLoop, { testbed }: PreparedStack, written: Case): Promise<boolean> {
  const { harness, options } = testbed;
  let stopped = false;
  await loop.run(
    { next: async () => written, shrink: simplerCases },
    {
      runs: 1,
      isFinal: ({ rule }) => Boolean(options.dryRun || RULES[rule].ofConfiguration),
      onResult: (result) => ({ stopped } = result),
    },
  );
  if (stopped && harness.limits.stopped === "applies")
    throw new UsageError("the limit on applies is too low for the stack, which takes two for each instance");
  return !loop.sightings.some(({ halts }) => halts);
}

async function generatedOver(
  { testbed, hooks }: PreparedStack,
  configuration: Configuration,
  seed: number,
): Promise<CaseSource> {
  // fast-check is slow to load, and the stack as written does without it.
  const { stackSource } = await import("../../generate/stackSource.ts");
  const sourceOf = await generatedSources(
    { testbed, seed, optionsFor: (type) => ({ ...hooks(type), examples: [], values: {} }) },
    configuration,
  );
  const hasBackend = ({ type, declared }: GraphNode): boolean =>
    testbed.providers.get(testbed.driver.providerOf(type, declared).name)!.real.backend;
  return stackSource({
    configuration,
    seed: seedFor(seed, "stack"),
    hasBackend,
    focusOn: (address) => sourceOf(address, address),
  });
}

async function runStack(
  stack: PreparedStack,
  written: Case,
  cases: NamedCase[],
  options: StackOptions & { seed: number },
): Promise<Part> {
  const { testbed, hooks } = stack;
  const { harness, providers, driver } = testbed;
  const { runs = 0, timeBudget = Infinity, dryRun } = options;
  const nodes = graphsOf(written).flat().filter(hasProvider);
  const tally = new Tally(nodes.map(({ type }) => type));
  const loop = new CaseLoop(testbed, tally, nodes[0]!.type, performance.now() + timeBudget * 1000);
  const part = describeProviders(providers);
  let generated = Infinity;
  if (options.cases)
    await loop.runCases(
      cases.map((one) => (one.isHcl ? { ...one, sequence: withHookSteps(one.sequence, hooks) } : one)),
      runs || 1,
    );
  else if (await runWritten(loop, stack, withHookSteps(written, hooks))) {
    generated = loop.sightings.length;
    if (runs > 0) await loop.run(await generatedOver(stack, written.configuration, options.seed), { runs });
  } else if (runs > 0) part.notChecked.unshift("Generated sequences: the stack as written fails.");
  if (dryRun) part.notChecked.unshift("Everything after the plan, expectations included: this was a dry run.");

  const changes = [...new Map(nodes.map((node) => [node.type, node])).values()].flatMap((node) => {
    const { candidate } = driver.providerOf(node.type, node.declared);
    return candidate ? schemaFindings([[node.type, outlineOf(blockOf(node, driver))]], candidate, harness.secrets) : [];
  });
  const declared = [...providers]
    .filter(([, { real }]) => real.source !== builtinProvider)
    .map(([name, sides]) => [name, declarationOf(sides)]);
  // If what the user wrote does not get through, the candidate has not been checked.
  const given = new Set<Sighting>(loop.sightings.slice(0, generated));
  const lists = toFindings(testbed, loop.sightings, {
    providers: Object.fromEntries(declared),
    fail: (one) => one.halts && given.has(one),
  });
  const { sequences } = tally.of(nodes[0]!.type);
  return {
    ...part,
    findings: [...changes, ...lists.findings.map(withStackCase)],
    releaseFindings: lists.releaseFindings.map(withStackCase),
    resources: withImportIds(tally.reports, hooks).map((report) => ({ ...report, sequences })),
  };
}
