// Injects one fault at a random call into each of many runs, and counts what is wrong afterwards.
// Usage: npx tsx bench/faults.ts [RUNS]
import { availableParallelism } from "node:os";
import { faultedRun } from "../specs/support/backend.ts";
import buildPackage from "../specs/support/buildPackage.ts";

buildPackage(undefined);
const runs = Number(process.argv[2] ?? 500);
const kinds = {};
let next = 0;

async function work() {
  for (let seed = next++; seed < runs; seed = next++) {
    const { fault, injectedIn, listedAndLive, problems } = await faultedRun(seed);
    const row = (kinds[fault.kind] ??= {
      runs: 0,
      injected: 0,
      "in an apply": 0,
      "objects listed as unknown": 0,
      problems: 0,
    });
    row.runs++;
    row.injected += injectedIn ? 1 : 0;
    row["in an apply"] += ["create", "update", "delete"].includes(injectedIn) ? 1 : 0;
    row["objects listed as unknown"] += listedAndLive;
    row.problems += problems.length;
    for (const problem of problems) console.log(`seed ${seed}, ${JSON.stringify(fault)} in ${injectedIn}: ${problem}`);
  }
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
console.table(kinds);
process.exitCode = Object.values(kinds).some(({ problems }) => problems > 0) ? 1 : 0;
