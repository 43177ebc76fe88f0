import type { Configuration } from "../config/Configuration.ts";
import { linkGraph } from "../config/linkGraph.ts";
import { nameOf } from "../config/NodeName.ts";
import type { NamedCase } from "../config/readCases.ts";
import { toCase } from "../config/storedCase.ts";
import { referringTo } from "../config/withParents.ts";
import { isArbitrary } from "../constraints/UserArbitrary.ts";
import type { Hints } from "../generate/Generator.ts";
import type { Diagnostic } from "../provider/Reply.ts";
import { groupBy } from "../values/groupBy.ts";
import { leavesOf, markerOf, toInput, type InputObject } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import { isDataSource, schemaOf } from "../values/Schema.ts";
import { CaseLoop } from "./CaseLoop.ts";
import { checkReference } from "./checkCase.ts";
import { generatedSources, type Generation } from "./generatedSource.ts";
import { defaultRuns } from "./generation.ts";
import type { Prepared } from "./prepare.ts";
import { plainFinding, type Finding, type ResourceReport } from "./Report.ts";
import type { Tally } from "./Tally.ts";
import { UNDER_TEST, type Testbed } from "./Testbed.ts";
import { typeOfCase } from "./typesToCheck.ts";

/** One provider under test, with all that its types' loops need. */
export interface Check extends Omit<Generation, "onValidated" | "hints"> {
  options: Prepared["options"];
  tally: Tally;
  cases: NamedCase[];
}

/** The finding for a loop that made no object, if it made none. */
export function neverCreated(
  report: ResourceReport,
  { harness, options, fixture }: Testbed,
  advice: string,
): Finding[] {
  const { type, accepted, creates, coverage, refusals } = report;
  if ((options.validateOnly ? accepted : creates) > 0 || harness.limits.stopped === "interrupted" || fixture?.broken)
    return [];
  const what =
    accepted === 0 ? "No valid config was found" : isDataSource(type) ? "No read succeeded" : "No create succeeded";
  const message = `${what}, so nothing has been checked. ${coverage?.rejection ? `Try: ${coverage.rejection.override}` : advice}`;
  // A data source often reads what only its user can make exist.
  const severity = isDataSource(type) && accepted > 0 ? "warning" : "error";
  return [
    plainFinding("never-created", type, message, {
      severity,
      output: refusals[0]?.message ?? coverage?.rejection?.message,
    }),
  ];
}

/** A type's hints, with their references checked and made whole. */
function withReferences(check: Check, configuration: Configuration, focus: string): Hints {
  const nodes = new Map(linkGraph(configuration).map((node) => [node.address, node]));
  const resolve = <T>(hint: T): T => {
    if (isArbitrary(hint) || hint === undefined) return hint;
    const input = check.parents ? referringTo(check.parents.configuration, toInput(hint)) : toInput(hint);
    for (const leaf of leavesOf(input).filter((one) => markerOf(one) === "$ref"))
      checkReference(String((leaf as InputObject).$ref), nodes.get(focus)!, nodes, check.testbed);
    return input as T;
  };
  const options = check.testbed.optionsFor(nameOf(focus).type);
  return { examples: options.examples?.map(resolve), values: options.values && mapObject(options.values, resolve) };
}

async function generate(check: Check, loop: CaseLoop, type: string, types: number): Promise<Finding[]> {
  const { testbed, options, parents, tally } = check;
  const { configuration, focus = "" } = toCase({ format: 1, resource: type, steps: [] }, parents?.configuration);
  const [report, hints] = [tally.of(type), withReferences(check, configuration, focus)];
  const onValidated = (errors: Diagnostic[]): number => report[errors.length > 0 ? "rejected" : "accepted"]++;
  const sourceOf = await generatedSources({ ...check, hints, onValidated }, configuration);
  const { block } = schemaOf(testbed.providers.get(UNDER_TEST)!.real.schema, type)!;
  const runs = options.runs ?? defaultRuns(types, options.validateOnly ?? false, block);
  await loop.run(sourceOf(focus, type), { runs, validated: true, impatient: true });
  return neverCreated(report, testbed, `Give an example config in types["${type}"].examples`);
}

/** Checks a few types at a time, each with a fair share of the time that is left. The first error ends them all. */
export async function checkTypes(
  check: Check,
  types: string[],
): Promise<{ sightings: CaseLoop["sightings"]; findings: Finding[] }> {
  const { options, testbed, tally } = check;
  const { timeBudget = Infinity, onProgress } = options;
  const selected = new Set(types);
  const cases = groupBy(check.cases, ({ sequence }) => typeOfCase(sequence, selected));
  const end = performance.now() + timeBudget * 1000;
  // Types of one backend may get in each other's way, and one type alone keeps its workers busy enough.
  const atOnce = testbed.backend ? 1 : Math.min(testbed.workers.size, types.length);
  const results: { loop: CaseLoop; findings: Finding[] }[] = [];
  const progress = { types: types.length, typesDone: 0, sequences: 0, findings: 0 };

  async function checkType(type: string, deadline: number): Promise<(typeof results)[number]> {
    let found = 0;
    const loop = new CaseLoop(testbed, tally, type, deadline, (findings) => {
      progress.sequences++;
      progress.findings += findings - found;
      found = findings;
      onProgress?.({ ...progress, type });
    });
    // A data source has no state to record.
    if (check.recording && isDataSource(type)) return { loop, findings: [] };
    await loop.runCases(cases.get(type) ?? [], options.cases ? (options.runs ?? 1) : 1);
    return { loop, findings: options.cases ? [] : await generate(check, loop, type, types.length) };
  }

  let next = 0;
  const errors: unknown[] = [];
  async function work(): Promise<void> {
    try {
      for (let index = next++; index < types.length; index = next++) {
        const now = performance.now();
        results[index] = await checkType(
          types[index] as string,
          now + (end - now) / Math.ceil((types.length - index) / atOnce),
        );
        progress.typesDone++;
      }
    } catch (error) {
      errors.push(error);
      testbed.harness.interrupt();
    }
  }
  await Promise.all(Array.from({ length: atOnce }, work));
  if (errors.length > 0) throw errors[0];
  return {
    sightings: results.flatMap(({ loop }) => loop.sightings),
    findings: results.flatMap(({ findings }) => findings),
  };
}
