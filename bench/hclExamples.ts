// How many of the HCL examples in providers' docs load whole, why the others do not, and what is saved of them.
// Usage: npx tsx bench/hclExamples.ts CHECKOUT...
import { basename, dirname } from "node:path";
import { readHcl } from "../src/config/hcl/read/readHcl.ts";
import { filesOf } from "../src/repository/filesOf.ts";
import { declaredIn, modulesOfPage } from "../src/repository/modulesOf.ts";
import { UsageError } from "../src/values/UsageError.ts";

/** Why a block does not load as a case does, if it does not. */
async function mistakeIn(file) {
  // A case may read any file, and an example may not.
  if (/\b(template)?file\w*\(/.test(file.text)) return "it calls a file function, so it was not tried";
  try {
    await readHcl([file], { directory: dirname(file.name) });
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
  const row = (rows[basename(checkout)] = { blocks: 0, "load as cases": 0, declared: 0, kept: 0 });
  const reasons = new Map();
  const pages = filesOf(checkout).filter(({ isPage }) => isPage);
  for (const [file] of pages.flatMap(modulesOfPage)) {
    const reason = await mistakeIn(file);
    const { configuration } = await readHcl([file], { directory: dirname(file.name), asExample: true });
    row.blocks++;
    row.declared += declaredIn(file.text).length;
    row.kept += Object.keys(configuration).filter((address) => !/^(local|output)\./.test(address)).length;
    if (reason) reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
    else row["load as cases"]++;
  }
  console.log(basename(checkout));
  for (const [reason, count] of [...reasons].sort((a, b) => b[1] - a[1]).slice(0, 12))
    console.log(`  ${count}\t${reason}`);
}
console.table(rows);
