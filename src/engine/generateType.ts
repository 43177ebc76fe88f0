import type { Configuration } from "../config/Configuration.ts";
import { linkGraph } from "../config/linkGraph.ts";
import { nameOf } from "../config/NodeName.ts";
import type { NamedCase } from "../config/readCases.ts";
import { toCase } from "../config/storedCase.ts";
import { referringTo } from "../config/withParents.ts";
import { isArbitrary } from "../constraints/UserArbitrary.ts";
import type { CaseSource } from "../generate/CaseSource.ts";
import type { Hints } from "../generate/Generator.ts";
import type { Diagnostic } from "../provider/Reply.ts";
import { SAFETY } from "../terraform/admit.ts";
import { leavesOf, markerOf, toInput, type InputObject } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import { schemaOf } from "../values/Schema.ts";
import { checkReference } from "./checkCase.ts";
import { generatedSources, type Generation } from "./generatedSource.ts";
import { defaultRuns } from "./generation.ts";
import { neverCreated } from "./neverCreated.ts";
import type { Prepared } from "./prepare.ts";
import type { Finding } from "./Report.ts";
import type { Tally } from "./Tally.ts";
import { UNDER_TEST } from "./Testbed.ts";

const WAYS_OUT =
  "Use --disposable if the backend is a throwaway, give it a parent of its own with --fixture, or leave the type out.";

/** One provider under test, with all that its types' loops need. */
export interface Check extends Omit<Generation, "onValidated" | "hints"> {
  options: Prepared["options"];
  tally: Tally;
  cases: NamedCase[];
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

/** The generated sequences of one type. */
export interface TypeGeneration {
  source: CaseSource;
  runs: number;
  /** Call this once, after the last sequence. It gives the findings that no case is involved in. */
  conclude(): Finding[];
}

/** Sets up generation for one type `among` some. */
export async function generateType(check: Check, type: string, among: number): Promise<TypeGeneration> {
  const { testbed, options, parents, tally } = check;
  const { configuration, focus = "" } = toCase({ format: 1, resource: type, steps: [] }, parents?.configuration);
  const [report, hints] = [tally.of(type), withReferences(check, configuration, focus)];
  const onValidated = (errors: Diagnostic[]): number => report[errors.length > 0 ? "rejected" : "accepted"]++;
  const sourceOf = await generatedSources({ ...check, hints, onValidated }, configuration);
  const { block } = schemaOf(testbed.providers.get(UNDER_TEST)!.real.schema, type)!;
  const runs = options.runs ?? defaultRuns(among, options.validateOnly ?? false, block);
  const source = sourceOf(focus, type);
  let [doubt, hasSent]: [string | undefined, boolean] = [undefined, false];
  const observe: typeof source.observe = (sequence, results) => {
    hasSent ||= results.some(({ stage, state }) => stage === "create" || state !== null);
    if (!hasSent) doubt ??= results.find(({ stage }) => stage === SAFETY)?.errors[0]?.summary;
    source.observe(sequence, results);
  };
  const next: typeof source.next = async () => (doubt === undefined ? source.next() : undefined);
  const conclude = (): Finding[] => {
    if (doubt === undefined)
      return neverCreated(report, testbed, `Give an example config in types["${type}"].examples`);
    Object.assign(report, { refused: 0, refusals: [], coverage: undefined });
    tally.miss(type, `Skipped. ${doubt}. ${WAYS_OUT}`);
    return [];
  };
  return { source: { ...source, next, observe }, runs, conclude };
}
