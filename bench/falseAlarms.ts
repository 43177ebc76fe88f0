// Does real OpenTofu confirm every error that generation finds in the newest providers that need no server?
// Usage: npx tsx bench/falseAlarms.ts [--seed N] [--verbose] [PROVIDER]...
import { parseArgs } from "node:util";
import { providerBinary } from "../specs/support/binaries.ts";
import { runReproduction } from "../specs/support/runReproduction.ts";
import { checkProvider, plugin } from "../src/index.ts";

const NEWEST = {
  random: "3.9.0",
  tls: "4.3.0",
  time: "0.14.0",
  local: "2.9.0",
  null: "3.3.0",
  archive: "2.8.0",
  cloudinit: "2.4.0",
};

const { values: flags, positionals: names } = parseArgs({
  options: { seed: { type: "string", default: "1" }, verbose: { type: "boolean" } },
  allowPositionals: true,
});

const tally = {};
for (const name of names.length > 0 ? names : Object.keys(NEWEST)) {
  const provider = plugin(await providerBinary(undefined, name, NEWEST[name]));
  const report = await checkProvider({ provider, resources: ["*"], seed: Number(flags.seed), runs: 200 });
  const sum = (tally[`${name} ${NEWEST[name]}`] = { errors: 0, confirmed: 0 });
  for (const finding of report.findings.filter(({ severity }) => severity === "error")) {
    const { reproduced, output } = finding.case
      ? await runReproduction(undefined, report, finding)
      : { output: finding.message };
    sum.errors++;
    if (reproduced) sum.confirmed++;
    const steps = JSON.stringify(finding.case?.steps.map((step) => step.config ?? step.op))?.replace(
      /-----BEGIN[^"]*/g,
      "PEM",
    );
    console.log(
      reproduced ? "confirmed  " : "UNCONFIRMED",
      finding.resource,
      finding.rule,
      finding.path,
      finding.cause ?? "",
      steps,
    );
    if (!reproduced && flags.verbose) console.log(output);
  }
}
console.table(tally);
process.exitCode = Object.values(tally).every(({ errors, confirmed }) => errors === confirmed) ? 0 : 1;
