// Injects one fault at a random call into each of many runs, and counts what is wrong afterwards.
// Usage: npx tsx bench/faults.ts [RUNS] [AT_ONCE]
import { availableParallelism } from "node:os";
import { faultedRun } from "../specs/support/backend.ts";
import buildPackage from "../specs/support/buildPackage.ts";

buildPackage(undefined);
const runs = Number(process.argv[2] ?? 500);
const kinds = {};
let next = 0;

async function work() {
  for (let seed = next++; seed < runs; seed = next++) {
    const { fault, layout, injectedIn, listed, live, problems } = await faultedRun(seed);
    const row = (kinds[`${fault.kind} ${fault.method ?? ""}`] ??= {
      runs: 0,
      injected: 0,
      "in an apply": 0,
      listed: 0,
      left: 0,
      problems: 0,
    });
    row.runs++;
    row.injected += injectedIn ? 1 : 0;
    row["in an apply"] += ["create", "update", "delete"].includes(injectedIn) ? 1 : 0;
    row.listed += listed;
    row.left += live;
    row.problems += problems.length;
    for (const problem of problems)
      console.log(`seed ${seed}, ${layout}, ${JSON.stringify(fault)} in ${injectedIn}: ${problem}`);
  }
}

await Promise.all(Array.from({ length: Number(process.argv[3] ?? availableParallelism()) }, work));
console.table(kinds);
process.exitCode = Object.values(kinds).some(({ problems }) => problems > 0) ? 1 : 0;
