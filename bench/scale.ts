// Each feature on an input and on one ten times as large. Usage: npx tsx bench/scale.ts [NAME]
import { rmSync } from "node:fs";
import { join } from "node:path";
import { caseOf, storeProvider } from "../fixtures/storeProvider.ts";
import { providerBinary } from "../specs/support/binaries.ts";
import { project } from "../specs/support/run.ts";
import {
  checkProvider,
  defineProvider,
  formatHtml,
  formatReport,
  plugin,
  recording,
  recordProvider,
} from "../src/index.ts";

delete process.env.CI;
const directory = project(undefined);
const random = async (version) => plugin(await providerBinary(undefined, "random", version));
const [release, candidate] = [await random("3.8.1"), await random("3.9.0")];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

async function passing(options) {
  const report = await checkProvider(options);
  if (!report.ok) throw new Error(formatReport(report));
}

const withRules = ({ planned }) => ({
  ...planned,
  id: "1",
  rule: planned.rule.map((one) => ({ ...one, id: `rule-${one.port}` })),
});
const computed = { type: "string", computed: true };
const schema = {
  attributes: { id: computed, zones: { type: ["set", "string"], optional: true } },
  blocks: { rule: { nesting: "set", attributes: { id: computed, port: { type: "number", required: true } } } },
};
const sets = defineProvider({ resources: { store_item: { schema, create: withRules, update: withRules } } });
const growing = (config) => (size) => () =>
  passing({ provider: sets, cases: [caseOf(config(size), config(size + 1))] });
const integers = (count) => times(count, (index) => caseOf("random_integer", { min: 0, max: index }));

async function reportOf(types) {
  const thing = { schema: { attributes: { a: { type: "bool", optional: true } } }, create: () => ({ a: true }) };
  return checkProvider({
    provider: defineProvider({ resources: Object.fromEntries(times(types, (index) => [`type_${index}`, thing])) }),
    runs: 1,
    seed: 1,
  });
}

async function recorded(size) {
  const path = join(directory, `${size}.json`);
  await recordProvider(path, {
    provider: release,
    cases: [caseOf("random_integer", ...integers(size).map(({ steps }) => steps[0]))],
  });
  return path;
}

/** The smaller size, and what prepares the job for a size. */
const features = {
  "set of strings, elements": [1000, growing((size) => ({ zones: times(size, (index) => `zone-${index}`) }))],
  "set of blocks with computed ids, elements": [1000, growing((size) => ({ rule: times(size, (port) => ({ port })) }))],
  "sequence, steps": [
    100,
    (size) => () =>
      passing({
        provider: storeProvider().provider,
        cases: [caseOf(...times(size, (index) => ({ name: "a", size: index })))],
      }),
  ],
  "map over the wire, keys": [
    100,
    (size) => () =>
      passing({
        provider: candidate,
        cases: [caseOf("random_uuid", { keepers: Object.fromEntries(times(size, (index) => [`k${index}`, "v"])) })],
      }),
  ],
  "saved cases, files": [20, (size) => () => passing({ provider: candidate, cases: integers(size) })],
  "candidate twin, sequences": [
    100,
    (runs) => () =>
      passing({
        provider: release,
        shadow: candidate,
        cases: [caseOf("random_string", { length: 8 }, { length: 9 })],
        runs,
      }),
  ],
  "check of a recording, objects": [
    50,
    (size) => recorded(size).then((path) => () => passing({ provider: recording(path), shadow: candidate })),
  ],
  "text report, findings": [160, (size) => reportOf(size).then((report) => () => formatReport(report))],
  "HTML report, findings": [160, (size) => reportOf(size).then((report) => () => formatHtml(report))],
};

async function milliseconds(job) {
  const rounds = [];
  for (let round = 0; round < 3; round++) {
    const started = performance.now();
    await job();
    rounds.push(performance.now() - started);
  }
  return Math.min(...rounds);
}

const rows = {};
for (const [name, [size, prepare]] of Object.entries(features).filter(([one]) => one.includes(process.argv[2] ?? ""))) {
  const [small, large] = [await milliseconds(await prepare(size)), await milliseconds(await prepare(10 * size))];
  rows[name] = {
    size,
    ms: +small.toFixed(1),
    "ms at ten times": +large.toFixed(1),
    ratio: +(large / small).toFixed(1),
  };
}
console.table(rows);
rmSync(directory, { recursive: true });
