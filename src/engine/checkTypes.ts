import { OUT_OF_TIME } from "../schedule/Ending.ts";
import type { Turn } from "../schedule/Turn.ts";
import { groupBy } from "../values/groupBy.ts";
import { isDataSource } from "../values/Schema.ts";
import { CaseLoop } from "./CaseLoop.ts";
import { generateType, type Check, type TypeGeneration } from "./generateType.ts";
import { inTurns } from "./inTurns.ts";
import { REMEDY } from "./neverCreated.ts";
import type { Finding } from "./Report.ts";
import { typeOfCase } from "./typesToCheck.ts";

/** Stands in for the generation of a type that there is no time for. */
const NOTHING: TypeGeneration = { source: { next: async () => undefined }, runs: 1, conclude: () => [] };

/**
 * Checks types in turns, each with a fair share of the time and the applies that are left.
 *
 * @param among How many types the whole check has, which decides how hard each is tried.
 */
export async function checkTypes(
  check: Check,
  types: string[],
  among = types.length,
): Promise<{ sightings: CaseLoop["sightings"]; findings: Finding[] }> {
  const { options, testbed, tally } = check;
  const selected = new Set(types);
  const cases = groupBy(check.cases, ({ sequence }) => typeOfCase(sequence, selected));
  const progress = { types: types.length, typesDone: 0, sequences: 0, findings: 0 };

  async function runLoop(loop: CaseLoop, turn: Turn, type: string): Promise<Finding[]> {
    // A data source has no state to record.
    if (check.recording && isDataSource(type)) return [];
    const [report, given] = [tally.of(type), cases.get(type) ?? []];
    await loop.runCases(given, options.cases ? (options.runs ?? 1) : 1);
    if (options.cases) return [];
    const isMadeByCases = given.length > 0 && report.creates > 0;
    const { source, runs, conclude } = turn.isLate ? NOTHING : await generateType(check, type, among);
    await loop.run(source, { runs, validated: true, impatient: true, searches: !options.validateOnly });
    const findings = conclude();
    if (isMadeByCases && !loop.hasMade && report.missing.length === 0 && !isDataSource(type))
      tally.miss(type, `No generated config could be created. ${REMEDY}`);
    return findings;
  }

  const results = await inTurns(testbed, types, options.timeBudget, async (turn, type) => {
    const loop = new CaseLoop(testbed, tally, type, turn, ({ sequences, findings }) => {
      progress.sequences += sequences;
      progress.findings += findings;
      options.onProgress?.({ ...progress, type });
    });
    const findings = await runLoop(loop, turn, type);
    if (!loop.isReached && loop.ending === OUT_OF_TIME) tally.of(type).notReached = true;
    progress.typesDone++;
    return { sightings: loop.sightings, findings };
  });
  return {
    sightings: results.flatMap(({ sightings }) => sightings),
    findings: results.flatMap(({ findings }) => findings),
  };
}
