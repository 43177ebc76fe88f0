import { evaluate } from "../src/config/evaluate.ts";
import { readHcl } from "../src/config/hcl/read/readHcl.ts";
import { linkGraph } from "../src/config/linkGraph.ts";
import { loadHclParser } from "../src/hcl/syntax/hclParser.ts";

// The CPU time to load the parser, to read a small and a very large file, and to evaluate an expression.
// Usage: npx tsx bench/hclSpeed.ts

const resource = (index) => `
resource "thing" "r${index}" {
  name   = "{{unique}}-${index}"
  parent = thing.root.id
  policy = jsonencode({ path = "\${thing.root.id}/${index}", capabilities = ["read", "list"] })
  rule {
    port = ${index} + 1
  }
}
`;
const fileOf = (count) =>
  `resource "thing" "root" {}\n${Array.from({ length: count }, (_, index) => resource(index)).join("")}`;

async function time(name, runs, work) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
  }
  console.log(`${name}: ${times.sort((a, b) => a - b)[runs >> 1].toFixed(2)} ms, the median of ${runs}`);
}

await time("load the parser", 1, loadHclParser);
for (const count of [3, 1000, 10_000]) {
  const files = [{ name: "main.tf", text: fileOf(count) }];
  let module;
  const name = `${count} resources (${files[0].text.length} characters)`;
  await time(`read ${name}`, count > 3 ? 3 : 101, async () => (module = await readHcl(files, { directory: "." })));
  await time(`link ${name}`, 1, () => linkGraph(module.configuration));
}
const bindings = { prefix: "tfs0abcdef", node: () => ({ $type: ["object", { id: "string" }], $value: { id: "a" } }) };
const $hcl = 'jsonencode({ path = "${thing.root.id}/1", capabilities = ["read", "list"] })';
await time("evaluate one $hcl", 10_001, () => evaluate({ $hcl }, bindings));
