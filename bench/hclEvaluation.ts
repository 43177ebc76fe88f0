// Our values against OpenTofu's for generated expressions, 500 for each seed. Prints those that differ.
// Usage: npx tsx bench/hclEvaluation.ts FIRST-SEED SEEDS [VERDICT-TO-PRINT]
import { compareWithTofu } from "../specs/hcl/compareWithTofu.ts";
import { generateExpressions } from "../specs/hcl/expressions.ts";
import { tofuBinary } from "../specs/support/binaries.ts";

const [first = "1", seeds = "20", shown = "differs"] = process.argv.slice(2);
const tofu = await tofuBinary();
const counts = {};
for (let seed = Number(first); seed < Number(first) + Number(seeds); seed++)
  for (const { verdict, expression, ...answers } of await compareWithTofu(tofu, generateExpressions(seed, 500))) {
    counts[verdict] = (counts[verdict] ?? 0) + 1;
    if (verdict.startsWith(shown))
      console.log(`${verdict}: ${JSON.stringify(expression)}\n  ${JSON.stringify(answers)}`);
  }
console.table(counts);
