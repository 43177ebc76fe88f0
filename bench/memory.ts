// Our memory over a long run of generated sequences, with the ledger and secrets in play.
// Usage: node --expose-gc --import tsx bench/memory.ts [SEQUENCES] [plugin]
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { smallSchema, storeProvider } from "../fixtures/storeProvider.ts";
import { providerBinary } from "../specs/support/binaries.ts";
import { project } from "../specs/support/run.ts";
import { checkProvider, plugin } from "../src/index.ts";

const runs = Number(process.argv[2] ?? 100_000);
const schema = {
  attributes: {
    ...smallSchema.attributes,
    password: { type: "string", computed: true, sensitive: true, stable: true },
  },
};
const withPassword = ({ create }) => ({
  create: ({ planned }) => create({ planned: { ...planned, password: randomUUID() } }),
});
const subject =
  process.argv[3] === "plugin"
    ? {
        provider: plugin(await providerBinary(undefined, "random", "3.9.0")),
        resources: ["random_uuid"],
        shadow: "replay",
      }
    : { provider: storeProvider(withPassword, schema).provider, env: { BACKEND: "yes" } };

const rows = {};
const ledger = project(undefined);
const report = await checkProvider({
  ...subject,
  runs,
  ledger,
  seed: 1,
  onProgress({ sequences }) {
    if (sequences % (runs / 10) !== 0) return;
    globalThis.gc();
    const { heapUsed, rss } = process.memoryUsage();
    rows[sequences] = {
      "live heap, MiB": +(heapUsed / 2 ** 20).toFixed(1),
      "resident, MiB": Math.round(rss / 2 ** 20),
    };
  },
});
console.table(rows);
console.log(
  `${report.resources[0].sequences} sequences and ${report.resources[0].applies} applies in ${report.seconds} s`,
);
rmSync(ledger, { recursive: true });
