import type { NamedCase } from "../generate/readCase.ts";
import { isDataSource, schemaOf } from "../values/Schema.ts";
import type { Check } from "./Check.ts";
import { checkCase } from "./checkCase.ts";
import { defaultRuns } from "./generation.ts";
import { TypeCheck, type TypeResult } from "./TypeCheck.ts";

/** Checks a few types at a time, each with a fair share of the time that is left. The first error ends them all. */
export async function checkTypes(check: Check, types: string[], cases: NamedCase[]): Promise<TypeResult[]> {
  const { options, real, lanes } = check;
  const { timeBudget = Infinity, onProgress, validateOnly = false } = options;
  const casesOf = (type: string): NamedCase[] => cases.filter(({ sequence }) => sequence.resource === type);
  for (const named of types.flatMap(casesOf)) checkCase(check, named);

  const end = performance.now() + timeBudget * 1000;
  // Types of one backend may get in each other's way, and one type alone keeps its lanes busy enough.
  const workers = real.backend && !validateOnly ? 1 : Math.min(lanes.size, types.length);
  const results: TypeResult[] = [];
  const progress = { types: types.length, typesDone: 0, sequences: 0, findings: 0 };

  async function checkType(type: string, deadline: number): Promise<TypeResult> {
    let found = 0;
    const one = new TypeCheck(check, type, deadline, (findings) => {
      progress.sequences++;
      progress.findings += findings - found;
      found = findings;
      onProgress?.({ ...progress, type });
    });
    // A data source has no state to record.
    if (check.record && isDataSource(type)) return one.result();
    try {
      await one.runCases(casesOf(type), options.cases ? (options.runs ?? 1) : 1);
      if (!options.cases)
        await one.generate(options.runs ?? defaultRuns(types.length, validateOnly, schemaOf(real.schema, type)!.block));
    } finally {
      await one.close();
    }
    return one.result();
  }

  let next = 0;
  const errors: unknown[] = [];
  async function work(): Promise<void> {
    try {
      for (let index = next++; index < types.length; index = next++) {
        const now = performance.now();
        results[index] = await checkType(
          types[index] as string,
          now + (end - now) / Math.ceil((types.length - index) / workers),
        );
        progress.typesDone++;
      }
    } catch (error) {
      errors.push(error);
      check.harness.interrupt();
    }
  }
  await Promise.all(Array.from({ length: workers }, work));
  if (errors.length > 0) throw errors[0];
  return results;
}
