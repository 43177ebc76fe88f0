// For how many resource types of a large provider is an accepted config found? The provider is never configured.
// Usage: npx tsx bench/acceptance.ts [NAME VERSION [SEED]]
import { providerBinary } from "../specs/support/binaries.ts";
import { checkProvider, plugin } from "../src/index.ts";

const [name = "aws", version = "6.46.0", seed = "1"] = process.argv.slice(2);
const provider = plugin(await providerBinary(undefined, name, version));
const report = await checkProvider({ provider, validateOnly: true, resources: [`${name}_*`], seed: Number(seed) });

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
