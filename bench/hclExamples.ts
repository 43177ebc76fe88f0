// How many of the HCL examples in providers' docs load, and why the others do not.
// Usage: npx tsx bench/hclExamples.ts CHECKOUT...
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readHcl } from "../src/config/hcl/read/readHcl.ts";
import { linkGraph } from "../src/config/linkGraph.ts";
import { UsageError } from "../src/values/UsageError.ts";

function examplesOf(checkout) {
  const folders = ["docs", "website/docs"].map((folder) => join(checkout, folder)).filter(existsSync);
  const pages = folders.flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)));
  return pages
    .filter((page) => /\.(md|markdown)$/.test(page))
    .flatMap((page) =>
      [...readFileSync(page, "utf8").matchAll(/^ *``` ?(?:hcl|terraform|tf)\s*\n([^]*?)^ *```/gim)].map(([, text]) => ({
        page,
        text,
      })),
    );
}

/** The module, or why it does not load. One with nothing unresolved must also link. */
async function load({ page, text }, asExample) {
  try {
    const module = await readHcl([{ name: "example.tf", text }], { directory: dirname(page), asExample });
    if (module.unresolved.length === 0) linkGraph(module.configuration, module.places);
    return module;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return error.message
      .replace(/^\S+ /, "")
      .replace(/ is outside the subset.*/, "")
      .replace(/^\S+ (is set outside|is already declared).*/, "… $1");
  }
}

const rows = {};
for (const checkout of process.argv.slice(2)) {
  const row = { examples: 0, parse: 0, load: 0, share: "", unresolved: 0, ephemeral: 0, "load as cases do": 0 };
  const reasons = new Map();
  for (const example of examplesOf(checkout)) {
    row.examples++;
    const module = await load(example, true);
    if (String(module).startsWith("syntax error")) continue;
    row.parse++;
    if (typeof module === "string") {
      reasons.set(module, (reasons.get(module) ?? 0) + 1);
      continue;
    }
    row.load++;
    row.unresolved += Number(module.unresolved.length > 0);
    row.ephemeral += Number(Object.keys(module.configuration).some((address) => address.startsWith("ephemeral.")));
    row["load as cases do"] += Number(typeof (await load(example, false)) !== "string");
  }
  rows[basename(checkout)] = { ...row, share: `${((100 * row.load) / row.parse).toFixed(1)}%` };
  console.log(basename(checkout));
  for (const [reason, count] of [...reasons].sort((a, b) => b[1] - a[1]).slice(0, 12))
    console.log(`  ${count}\t${reason}`);
}
console.table(rows);
