import { join } from "node:path";
import { formatReport, plugin, recording, recordProvider } from "tfshadow";
import { describe, expect, test, vi } from "vitest";
import { caseOf, storeProvider } from "../../fixtures/storeProvider.ts";
import { providerBinary } from "../support/binaries.ts";
import { errorsOf, project } from "../support/run.ts";
import { build, checked, item, refuse } from "./support.ts";

describe("a candidate that rejects a config", () => {
  const shadow = build({ thing: { ...item, validate: ({ size }) => size === 0 && refuse("too small") } });
  const failing = (fail) =>
    Object.fromEntries(
      ["create", "update"].map((name) => [name, (one) => (one.planned.size === 0 ? fail() : item[name](one))]),
    );

  test.each([
    ["crashes on", () => null.size],
    ["refuses at apply", () => refuse("400")],
  ])("that the release %s passes", async (_, fail) => {
    const report = await checked({ provider: build({ thing: { ...item, ...failing(fail) } }), shadow, runs: 60 });
    expect(report, formatReport(report)).toMatchObject({ status: 0, findings: [] });
  });

  test("passes as random 3.9.0 does where 3.6.0 panics, with every character class off", async (context) => {
    const [provider, next] = await Promise.all(
      ["3.6.0", "3.9.0"].map(async (version) => plugin(await providerBinary(context, "random", version))),
    );
    const cases = [caseOf("random_string", { length: 1, upper: false, lower: false, numeric: false, special: false })];
    const report = await checked({ provider, shadow: next, cases });
    expect(report).toMatchObject({ status: 0, releaseFindings: [{ rule: "crash" }] });
  });
});

test.each([
  ["the same import", {}, []],
  ["no import", { import: undefined }, ["import-diff"]],
  ["an import that loses an attribute", { import: ({ id }) => ({ id, size: -1 }) }, ["import-diff size"]],
])("a gate compares imports: %s", async (_, change, errors) => {
  const { provider, objects } = storeProvider();
  const read = ({ state }) =>
    objects.has(state.id) ? { ...objects.get(state.id), ...(state.name === null && state.size && { size: 99 }) } : null;
  const own = { ...item, read, import: ({ id }) => ({ id }), ...change };
  const shadow = storeProvider((correct) => ({ ...own, create: correct.create })).provider;
  const gate = { provider, shadow, cases: [caseOf({ name: "a" }, { op: "import" })] };
  expect(errorsOf(await checked(gate))).toEqual(errors);
  if (errors.length > 0) expect(errorsOf(await checked({ ...gate, cases: undefined, runs: 1 }))).toEqual(errors);
});

describe("a type that only the candidate has", () => {
  const [provider, resources] = [build({ old: item }), { old: item, added: { ...item, update: () => null.size } }];

  test("is checked by itself, with its options and its cases", async () => {
    const gate = { provider, shadow: build(resources), runs: 20, types: { added: { examples: [{ name: "a" }] } } };
    expect((await checked(gate)).findings).toMatchObject([{ rule: "crash", resource: "added" }]);
    const cases = [caseOf("added", { name: "a" }, { name: "a", size: 1 })];
    expect(errorsOf(await checked({ ...gate, runs: 1, cases }))).toEqual(["crash"]);
  });

  test("is only named if that would drive a backend unasked", async () => {
    const shadow = build(resources, { config: { attributes: { token: { type: "string", optional: true } } } });
    const { findings, notChecked } = await checked({ provider, shadow, runs: 3 });
    expect([findings, notChecked.join()]).toEqual([[], expect.stringContaining("The types added")]);
  });
});

test("a gate on a recording checks the cases that it holds, and misses the others", async (context) => {
  vi.stubEnv("CI", "");
  context.onTestFinished(() => vi.unstubAllEnvs());
  const [held, other] = [caseOf("old", { name: "a", size: 41 }), caseOf("old", { name: "b" })];
  const [path, regressions] = [join(project(context), "v1.json"), project(context, { "other.json": other })];
  await recordProvider(path, { provider: build({ old: item }), cases: [held] });
  const gate = (options, old = item) =>
    checked({ provider: recording(path), shadow: build({ old, added: item }), ...options });
  expect((await gate({ cases: [held] })).status).toBe(0);
  expect((await gate({ cases: [held] }, { ...item, validate: () => refuse("no") })).status).toBe(1);
  for (const options of [
    { cases: [other] },
    { regressions },
    { cases: [caseOf("added", {})] },
    { resources: ["added"] },
  ])
    expect(await gate(options)).toMatchObject({ status: 2, incomplete: [expect.stringMatching(/record/i)] });
  expect((await gate({})).notChecked.join()).toMatch(/import.*The types added: no recording has them/);
});
