// What a gate finds by generation alone, between releases. Usage: npx tsx bench/gate.ts [SEED]
import { providerBinary } from "../specs/support/binaries.ts";
import { knownFaults } from "../specs/support/knownFaults.ts";
import { checkProvider, plugin } from "../src/index.ts";

const seed = Number(process.argv[2] ?? 1);

async function gate(name, release, candidate, options) {
  const [provider, shadow] = await Promise.all(
    [release, candidate].map(async (version) => plugin(await providerBinary(undefined, name, version))),
  );
  return checkProvider({ provider, shadow, seed, ...options });
}

for (const { id, provider, real, shadow, fixedIn, rule, attribute, case: known } of knownFaults.filter(
  (one) => one.shadow,
)) {
  const { findings, seconds } = await gate(provider, real, shadow, { resources: [known.resource] });
  const found = findings.find(
    (one) => one.rule === rule && (rule === "upgrade-error" || one.paths.includes(attribute)),
  );
  const fixed = found && (await gate(provider, real, fixedIn, { cases: [found.case] }));
  console.log(
    `${id}: ${found ? `found in a run of ${seconds} s; its case ${fixed.ok ? "passes" : "FAILS"} on ${fixedIn}` : "MISSED"}`,
  );
}

for (const [name, release, candidate] of [
  ["random", "3.8.1", "3.9.0"],
  ["random", "3.9.0", "3.9.0"],
  ["tls", "4.2.1", "4.3.0"],
  ["tls", "4.3.0", "4.3.0"],
  ["time", "0.14.0", "0.14.0"],
]) {
  const { findings, resources, seconds } = await gate(name, release, candidate, { resources: [`${name}_*`] });
  const sequences = resources.reduce((sum, one) => sum + one.sequences, 0);
  console.log(
    `${name} ${release} to ${candidate}: ${findings.length} findings in ${sequences} sequences (${seconds} s)`,
  );
  for (const one of findings)
    console.log(
      `  ${one.severity} ${one.rule} ${one.resource}.${one.path}: ${one.message}\n    ${JSON.stringify(one.case?.steps)?.slice(0, 300)}`,
    );
}
