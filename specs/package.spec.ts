import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/binaries.ts";
import { startNode, userProject } from "./support/run.ts";

test("the exports change only on purpose", async () => {
  const names = async (path) =>
    Object.keys(await import(path))
      .sort()
      .join(" ");
  expect(await names("../src/index.ts")).toBe(
    "Registry Rejection UsageError checkDynamicProvider checkProvider checkStack defineProvider formatHtml formatReport " +
      "isUnknown localExec plugin recordProvider recording sweep unknown withStack writeFindings",
  );
  expect(await names("../src/vitest/index.ts")).toBe("describeDynamicProvider describeProvider describeStack");
  expect(await names("../src/vitest/sharded.ts")).toBe("sharded");
});

test("imports point upwards in the architecture's table", () => {
  const rows = [
    ...readFileSync(join(ROOT, "docs", "architecture.md"), "utf8").matchAll(/^\| (`\w+`(?:, `\w+`)*) \|/gm),
  ].map(([, row]) => row);
  const source = join(ROOT, "src");
  const folderOf = (path) => relative(source, path).split(sep)[0];
  const rank = (path) => rows.findIndex((row) => row.includes(`\`${folderOf(path)}\``));
  const files = readdirSync(source, { recursive: true }).filter((name) => name.endsWith(".ts") && name !== "index.ts");
  const wrong = files
    .map((name) => join(source, name))
    .flatMap((file) =>
      [...readFileSync(file, "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
        .map(([, target]) => resolve(dirname(file), target))
        .filter((target) => rank(target) < 0 || (folderOf(target) !== folderOf(file) && rank(target) >= rank(file)))
        .map((target) => `${relative(source, file)} imports ${relative(source, target)}`),
    );
  expect(files.length).toBeGreaterThan(100);
  expect(wrong).toEqual([]);
});

test("the bundled example shows a shrunk finding", async (context) => {
  const files = Object.fromEntries(
    ["check.mjs", "provider.mjs"].map((name) => [name, readFileSync(join(ROOT, "fixtures", "example", name), "utf8")]),
  );
  const { status, stdout } = await startNode("check.mjs", [], { cwd: userProject(context, files) }).done;
  expect(status).toBe(0);
  expect(stdout).toMatch(/error inconsistent-result {2}example_bookmark\.tags\n.*\n {2}1\. apply \{.*tags = \[""\]/);
});
