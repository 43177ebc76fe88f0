import { groupBy } from "../values/groupBy.ts";
import { isDataSource } from "../values/Schema.ts";
import { CaseLoop } from "./CaseLoop.ts";
import { generateType, type Check } from "./generateType.ts";
import { REMEDY } from "./neverCreated.ts";
import type { Finding } from "./Report.ts";
import { typeOfCase } from "./typesToCheck.ts";

/**
 * Checks a few types at a time, each with a fair share of the time and the applies that are left. The first error ends them all.
 *
 * @param among How many types the whole check has, which decides how hard each is tried.
 */
export async function checkTypes(
  check: Check,
  types: string[],
  among = types.length,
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

  async function checkType(type: string, deadline: number, reserve: number): Promise<(typeof results)[number]> {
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
    if (options.cases) return { loop, findings: [] };
    const report = tally.of(type);
    const ofCases = report.creates;
    const { source, runs, conclude } = await generateType(check, type, among);
    await loop.run(source, { runs, reserve, validated: true, impatient: true });
    const findings = conclude();
    if (ofCases > 0 && report.creates === ofCases && report.missing.length === 0 && !isDataSource(type))
      tally.miss(type, `No generated config could be created. ${REMEDY}`);
    return { loop, findings };
  }

  let next = 0;
  const errors: unknown[] = [];
  async function work(): Promise<void> {
    try {
      for (let index = next++; index < types.length; index = next++) {
        const [now, turns, { applies }] = [
          performance.now(),
          Math.ceil((types.length - index) / atOnce),
          testbed.harness.limits,
        ];
        const reserve = applies === Infinity ? 0 : applies - applies / turns;
        results[index] = await checkType(types[index] as string, now + (end - now) / turns, reserve);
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
