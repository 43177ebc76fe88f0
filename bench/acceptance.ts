// For how many resource types of a large provider is an accepted config found? The provider is never configured.
// Usage: npx tsx bench/acceptance.ts [NAME VERSION [SEED]] [--examples CHECKOUT] [--binary PATH] [--resource GLOB]...
import { parseArgs } from "node:util";
import { providerBinary } from "../specs/support/binaries.ts";
import { checkProvider, plugin } from "../src/index.ts";
import { readManual } from "../src/repository/readManual.ts";

const many = { type: "string", multiple: true } as const;
const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { examples: many, resource: many, binary: { type: "string" } },
});
const [name = "aws", version = "6.46.0", seed = "1"] = positionals;
const { examples = [], resource: resources = [`${name}_*`] } = values;

if (examples.length > 0) {
  const before = process.cpuUsage();
  const manual = await readManual(examples);
  const { user, system } = process.cpuUsage(before);
  const seconds = ((user + system) / 1e6).toFixed(1);
  console.log(`${manual.examples.length} examples and ${manual.pages.size} pages read in ${seconds} s of CPU`);
}

const provider = plugin(values.binary ?? (await providerBinary(undefined, name, version)));
const report = await checkProvider({ provider, validateOnly: true, resources, examples, seed: Number(seed) });

for (const { type, accepted, coverage } of report.resources) {
  if (accepted === 0) console.log(`none for ${type}: ${coverage?.rejection?.message.slice(0, 160)}`);
}
for (const { rule, resource, message } of report.findings) {
  if (rule !== "never-created") console.log(`${rule} in ${resource}: ${message}`);
}
const types = report.resources.length;
const found = report.resources.filter(({ accepted }) => accepted > 0).length;
const validations = report.resources.reduce((sum, { accepted, rejected }) => sum + accepted + rejected, 0);
console.log(
  `${name} ${version}: an accepted config for ${found} of ${types} types (${((100 * found) / types).toFixed(1)}%)`,
);
console.log(
  `${validations} validations, ${report.seconds.toFixed(0)} s, peak ${process.resourceUsage().maxRSS >> 10} MiB in our process`,
);
