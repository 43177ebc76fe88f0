import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { caseOf } from "../../fixtures/storeProvider.ts";
import { providerBinary } from "../support/binaries.ts";
import { userProject, vitest } from "../support/run.ts";

const suite = (options) => `import { defineProvider, plugin } from "tfshadow";
import { describeProvider } from "tfshadow/vitest";
describeProvider("mine", ${options});`;
const thing = (create = "({ config }) => config") =>
  `{ schema: { attributes: { a: { type: "bool", optional: true } } }, create: ${create} }`;

test("a suite finds the empty prefix of random_pet; -t picks the type, and CI reporters point at the spec", async (context) => {
  const binary = await providerBinary(context, "random", "3.9.0");
  const cwd = userProject(context, {
    "random.spec.js": suite(`{ provider: plugin(${JSON.stringify(binary)}), runs: 40 }`),
  });
  const reporters = [
    "--reporter=default",
    "--reporter=github-actions",
    "--reporter=junit",
    "--outputFile.junit=junit.xml",
  ];
  const { status, output } = await vitest(["-t", " random_pet$", ...reporters], { cwd, env: { TFSHADOW_SEED: "1" } });
  expect(status).toBe(1);
  expect(output).toContain('1. apply { prefix = "" }');
  expect(output).toContain("Rerun: TFSHADOW_SEED=1 npx vitest run -t ' random_pet$'");
  expect(output).toMatch(/1 failed \| 9 skipped/);
  expect(output).toMatch(/::error file=.*random\.spec\.js,title=.*line=3.*inconsistent-result/);
  expect(readFileSync(join(cwd, "junit.xml"), "utf8")).toMatch(/<failure[^>]*inconsistent-result/);
});

test("a check outlasts vitest's own timeout, and a stale case is reported without failing", async (context) => {
  const slow = thing("async ({ config }) => (await new Promise((done) => setTimeout(done, 300)), config)");
  const cases = JSON.stringify([caseOf("slow", {}), caseOf("picky", {})]);
  const picky = `{ ...${thing()}, schema: { attributes: { a: { type: "bool", required: true } } } }`;
  const cwd = userProject(context, {
    "a.spec.js": suite(
      `{ provider: defineProvider({ resources: { slow: ${slow}, picky: ${picky} } }), cases: ${cases} }`,
    ),
  });
  const { status, output } = await vitest(["--testTimeout=100", "--reporter=default"], { cwd });
  expect(status).toBe(0);
  expect(output).toContain("Stale case case 2");
});

test("two shards of a single suite cover each type once, and a merge that lacks one fails", async (context) => {
  const types = ["a", "b", "c"];
  const cwd = userProject(context, {
    "vitest.config.js": `import { sharded } from "tfshadow/config";\nexport default sharded({ parts: 4, include: ["a.spec.js"] });`,
    "a.spec.js": suite(
      `{ provider: defineProvider({ resources: { ${types.map((type) => `${type}: ${thing()}`)} } }), runs: 2 }`,
    ),
  });
  const titles = (file) =>
    JSON.parse(readFileSync(join(cwd, file), "utf8"))
      .testResults.flatMap(({ assertionResults }) => assertionResults.map(({ title }) => title))
      .filter((title) => !title.includes("nothing to check"));
  for (const shard of [1, 2]) {
    const run = await vitest(
      [`--shard=${shard}/2`, "--reporter=blob", "--reporter=json", `--outputFile.json=${shard}.json`],
      { cwd },
    );
    expect(run.status, run.output).toBe(0);
  }
  expect(titles("1.json")).toEqual(["a", "c"]);
  expect(titles("2.json")).toEqual(["b"]);
  const merge = () => vitest(["--merge-reports", "--reporter=json", "--outputFile=all.json"], { cwd });
  expect((await merge()).status).toBe(0);
  expect(titles("all.json").sort()).toEqual(types);
  rmSync(join(cwd, ".vitest-reports", "blob-2-2.json"));
  expect(await merge()).toMatchObject({ status: 1, output: expect.stringContaining("lack part-2, part-4") });
});
