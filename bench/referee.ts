// Compares our lifecycle with the real CLI on generated schemas, configs and corrupted replies.
//
//   npx tsx bench/referee.ts [--cases N] [--from SEED] [--cli PATH]
import { parseArgs } from "node:util";
import { drawScenario } from "../specs/referee/drawScenario.ts";
import { referee } from "../specs/referee/referee.ts";
import { tofuBinary } from "../specs/support/binaries.ts";
import { nestedAt } from "../src/values/Schema.ts";
import { hasDynamic } from "../src/values/Type.ts";
import { hasFlag } from "../src/values/visitAttributes.ts";

/** A case on which the CLI panics spoils its whole batch, which is then halved. */
const BATCH = 40;

const { values } = parseArgs({
  options: {
    cases: { type: "string", default: "1000" },
    from: { type: "string", default: "0" },
    cli: { type: "string" },
  },
});
const cli = values.cli ?? (await tofuBinary(undefined));
const scenarios = Array.from({ length: Number(values.cases) }, (_, index) => drawScenario(Number(values.from) + index));

function nestings(block) {
  return Object.keys(block.type[1]).flatMap((name) => {
    const nested = nestedAt(block, name);
    return nested
      ? [`${nested.nesting} ${name in block.blocks ? "block" : "attribute"}`, ...nestings(nested.block)]
      : [];
  });
}

function traitsOf({ scenario: { block, legacy }, theirs, corruption, verdict, identities }) {
  const flags = {
    "all judged": true,
    [`verdict: ${verdict}`]: true,
    "legal, though a reply was changed": verdict === "legal" && corruption,
    "dynamic type": hasDynamic(block.type),
    "write-only attribute": hasFlag(block, "writeOnly"),
    "legacy replies": legacy,
    "something excused": theirs.some(({ excused }) => excused?.size > 0),
    "an update": theirs.some(({ action }) => action === "update"),
    "a replacement": theirs.some(({ action }) => action === "replace"),
    "a tainted object": theirs.some(({ objects }) => objects?.some(({ tainted }) => tainted)),
    identity: identities,
  };
  return new Set([...Object.keys(flags).filter((name) => flags[name]), ...nestings(block)]);
}

const rows = new Map();
let panics = 0;
for (let start = 0; start < scenarios.length; start += BATCH) {
  for (const result of await referee(cli, scenarios.slice(start, start + BATCH))) {
    const { scenario, corruption, verdict, disagreement, theirs } = result;
    const problems = verdict === "panic" ? { panic: theirs.at(-1).words, ...disagreement } : disagreement;
    for (const [kind, words] of Object.entries(problems)) {
      if (words)
        console.log(`seed ${scenario.seed} (${corruption}) ${kind}: ${words.replace(/\s+/g, " ").slice(0, 300)}`);
    }
    if (verdict === "panic") panics++;
    for (const trait of verdict === "panic" ? [] : traitsOf(result)) {
      if (!rows.has(trait)) rows.set(trait, { cases: 0, verdict: 0, state: 0, calls: 0 });
      rows.get(trait).cases++;
      for (const [kind, words] of Object.entries(disagreement)) if (!words) rows.get(trait)[kind]++;
    }
  }
}
console.log("\nCases, and how many of them agree in verdict, stored state and calls:");
console.table(Object.fromEntries([...rows].sort()));
console.log(`The CLI panicked, and so gave no verdict, on ${panics} more.`);
process.exitCode = rows.get("all judged").verdict < rows.get("all judged").cases ? 1 : 0;
