// Whole commands, from the shell. Usage: npx tsx bench/commands.ts
import { rmSync } from "node:fs";
import { caseOf } from "../fixtures/storeProvider.ts";
import { providerBinary } from "../specs/support/binaries.ts";
import buildPackage from "../specs/support/buildPackage.ts";
import { project, tfshadow } from "../specs/support/run.ts";

buildPackage(undefined);
const [random, aws] = [
  await providerBinary(undefined, "random", "3.9.0"),
  await providerBinary(undefined, "aws", "6.46.0"),
];
const cwd = project(undefined, {
  "lifecycle.json": caseOf("random_string", { length: 8 }, { length: 9 }),
  "finding.json": caseOf("random_pet", { prefix: "" }),
});
const commands = {
  "one case: the lifecycle": [9, random, "--case", "lifecycle.json"],
  "one case: a finding, confirmed": [9, random, "--case", "finding.json"],
  "one aws type, validation only": [3, aws, "--validate-only", "--resource", "aws_instance"],
  "all of random, by default": [3, random],
};

const rows = {};
for (const [name, [rounds, ...args]] of Object.entries(commands).filter(([one]) =>
  one.includes(process.argv[2] ?? ""),
)) {
  const seconds = [];
  for (let seed = 1; seed <= rounds; seed++) {
    const started = performance.now();
    const { status, output } = await tfshadow(["check", ...args, "--seed", String(seed)], { cwd });
    if (status === 2) throw new Error(output);
    seconds.push(+((performance.now() - started) / 1000).toFixed(2));
  }
  seconds.sort((a, b) => a - b);
  rows[name] = { rounds, "median, s": seconds[rounds >> 1], "slowest, s": seconds.at(-1) };
}
console.table(rows);
rmSync(cwd, { recursive: true });
