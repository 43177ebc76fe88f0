import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { checkDynamicProvider, checkStack, formatReport } from "tfshadow";
import { describe, expect, test } from "vitest";
import { storeProvider } from "../../fixtures/storeProvider.ts";
import { errorsOf, project, tfshadow, userProject, vitest } from "../support/run.ts";
import { build, checked, checkStore, configModule, item, refuse } from "./support.ts";

const missing = (words) => ({ status: 2, incomplete: [expect.stringContaining(words)] });

describe("a backend that dies", () => {
  test.each([3, 100])("after the first object is missed, in %i runs", async (runs) => {
    let creates = 0;
    const dying = ({ create }) => ({ create: (request) => (creates++ > 0 ? refuse("no route") : create(request)) });
    const report = await checkStore(dying, { runs });
    expect(report).toMatchObject(missing("as if the backend were gone: no route"));
    expect(report.sequences).toBeLessThan(20);
  });

  test("with objects in it is not held against the provider, though they leak", async (context) => {
    let creates = 0;
    const unless = (work) => (request) => (creates > 6 ? refuse("no route") : work(request));
    const dying = ({ create, read, delete: remove }) => ({
      create: unless((request) => (creates++, create(request))),
      read: unless(read),
      delete: unless(remove),
    });
    const types = { store_item: { values: { name: "literal" } } };
    const report = await checkStore(dying, { env: { TOKEN: "x" }, ledger: project(context), disposable: true, types });
    expect(errorsOf(report)).toEqual(["leak"]);
    expect(report.incomplete.join()).toContain("as if the backend were gone");
  });

  test("so that the provider cannot be configured again leaves the findings so far", async (context) => {
    let creates = 0;
    const provider = build(
      { a: { ...item, create: (request) => (creates++, { ...item.create(request), size: 3 }) }, b: item },
      { config: {}, configure: () => creates > 5 && refuse("no route") },
    );
    const report = await checked({ provider, resources: ["*"], disposable: true, ledger: project(context) });
    expect(errorsOf(report)).toEqual(["inconsistent-result size"]);
    expect(report.incomplete.at(-1)).toMatch(/^b: Ended after 1 .*no route/);
  });
});

test("a type whose every update fails is missed, also under Pulumi", async () => {
  expect(await checkStore(() => ({ update: () => refuse("405") }), { runs: 30 })).toMatchObject(
    missing("Every update was refused"),
  );
  const provider = { create: async (outs) => ({ id: "1", outs }), update: () => Promise.reject(new Error("405")) };
  const { incomplete } = await checkDynamicProvider({
    provider,
    inputs: fc.record({ n: fc.nat() }),
    runs: 20,
    seed: 1,
  });
  expect(incomplete).toEqual([expect.stringContaining("Every update was refused")]);
});

const refusing = (isBad) => (correct) =>
  Object.fromEntries(
    ["create", "update"].map((name) => [
      name,
      (request) => (isBad(request.planned) ? refuse("400") : correct[name](request)),
    ]),
  );

test.each([
  ["has no update", () => ({ update: undefined })],
  ["refuses some values", refusing(({ size }) => size > 1)],
  ["refuses every value that an update could set", refusing(({ size, labels }) => size !== null || labels !== null)],
])("a provider that %s passes", async (_, change) => {
  for (const seed of [1, 2, 3]) {
    const report = await checkStore(change, { runs: 40, seed });
    expect(report.status, formatReport(report)).toBe(0);
  }
});

test("a data source of which no read succeeds is missed, unless it is unnamed beside resources that need no backend", async () => {
  const dataSources = { thing: { schema: item.schema, read: () => refuse("401") } };
  expect(await checked({ provider: build({}, { dataSources }), runs: 5 })).toMatchObject(missing("No read succeeded"));
  const beside = { provider: build({ item }, { dataSources }), runs: 5 };
  expect(await checked({ ...beside, resources: ["*"] })).toMatchObject(missing("No read succeeded"));
  const { status, notChecked } = await checked(beside);
  expect([status, notChecked[0]]).toEqual([0, expect.stringContaining("data.thing: no read succeeded")]);
});

test("a baseline cannot stand in for objects that were never made", async (context) => {
  const accepted = ["never-created", "stack-error"].map((rule) => ({ rule, resource: "store_item", reason: "known" }));
  const cwd = project(context, {
    "baseline.json": { format: 1, accepted },
    "main.tf": `resource "store_item" "a" { name = "a" }`,
  });
  const [baseline, locked] = [join(cwd, "baseline.json"), () => ({ create: () => refuse("wrong password") })];
  expect(await checkStore(locked, { baseline, runs: 5 })).toMatchObject(missing("No create succeeded"));
  const providers = { store: storeProvider(locked).provider };
  expect(await checkStack({ manifests: join(cwd, "main.tf"), providers, baseline })).toMatchObject({
    ok: false,
    findings: [],
  });
});

test("every front says what is missing, and --accept does not make up for it", async (context) => {
  const cwd = userProject(context, {
    "config.mjs": configModule(`{ stuck: { ...thing, update: () => refuse("405") } }`, "runs: 20"),
    "a.spec.js": `import { describeProvider } from "tfshadow/vitest";
      import config from "./config.mjs";
      describeProvider("mine", config);`,
  });
  const flags = ["--html", "report.html", "--baseline", "baseline.json", "--accept", "known"];
  const [cli, suite] = await Promise.all([
    tfshadow(["check", "-c", "config.mjs", ...flags], { cwd }),
    vitest([], { cwd }),
  ]);
  expect([cli.status, suite.status]).toEqual([2, 1]);
  for (const text of [cli.stdout, suite.output, readFileSync(join(cwd, "report.html"), "utf8")])
    expect(text).toMatch(/Incomplete[^]*stuck: Every update was refused/);
});

test("a seed runs the same sequences under vitest as under the CLI", async (context) => {
  const logged = `{ ...thing, create: ({ planned }) => (process.stderr.write("created\\n"), planned) }`;
  const cwd = userProject(context, {
    "config.mjs": configModule(`{ a: ${logged}, b: thing, c: thing, d: thing }`),
    "a.spec.js": `import { describeProvider } from "tfshadow/vitest";
      import config from "./config.mjs";
      describeProvider("mine", config);`,
  });
  const runs = await Promise.all([tfshadow(["check", "-c", "config.mjs"], { cwd }), vitest(["-t", " a$"], { cwd })]);
  const [cli, suite] = runs.map(({ output }) => output.match(/^created$/gm).length);
  expect(suite).toBe(cli);
});
