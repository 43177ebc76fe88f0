import { join } from "node:path";
import { checkDynamicProvider, checkStack, formatReport } from "tfshadow";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { caseOf, storeProvider } from "../../fixtures/storeProvider.ts";
import { errorsOf, project } from "../support/run.ts";
import { checked, checkStore, refuse } from "./support.ts";

const picky = ({ create, update, delete: remove }) => ({
  validate: ({ size }) => size === 0 && refuse("size must be positive"),
  create: (request) => (request.planned.size === 7 ? refuse(`${request.planned.name} is Taken`) : create(request)),
  update: (request) => (request.planned.size === 7 ? refuse("cannot grow") : update(request)),
  delete: (request) => (request.state.size === 9 ? refuse("it is protected") : remove(request)),
});
const apply = (size, expectError?) => ({ op: "apply", config: { name: "{{unique}}", size }, expectError });
const run = (...steps) => checkStore(picky, { cases: [caseOf(...steps)] });

test("a refused case is incomplete, and one that validation rejects is only stale", async () => {
  expect(await run(apply(1), apply(7))).toMatchObject({
    status: 2,
    incomplete: ["store_item: case 1: step 2 has no expectError, and was refused at update: cannot grow"],
  });
  expect(await run(apply(0))).toMatchObject({ status: 0, resources: [{ staleCases: [expect.any(String)] }] });
});

describe("expectError", () => {
  test.each([
    ["a create", [apply(7, "^{{unique}} is Taken$"), apply(1)]],
    ["an update, with Go's flags and the CLI's heading", [apply(1), apply(7, "(?i)error: CANNOT")]],
    ["validation", [apply(0, "positive")]],
    ["a destroy", [apply(9), { op: "destroy", expectError: "protected" }, apply(1)]],
    ["an import", [apply(1), { op: "import", id: "none", expectError: "no such" }]],
  ])("passes for %s that is refused so", async (_, steps) => {
    const report = await run(...steps);
    expect(report, formatReport(report)).toMatchObject({ status: 0, findings: [], resources: [{ staleCases: [] }] });
  });

  test.each([
    ["is not refused", apply(1, "Taken")],
    ["meets another", apply(7, "quota")],
    ["meets another", apply(0, "quota")],
  ])("fails a step that %s, and is kept in the finding's case", async (words, step) => {
    const { status, findings, incomplete } = await run(step);
    expect([status, incomplete]).toEqual([1, []]);
    expect(findings).toMatchObject([
      { rule: "expectation", message: expect.stringContaining(words), case: caseOf(step) },
    ]);
  });

  test("is not held against a run that only validates, and must be a pattern", async () => {
    expect((await checkStore(picky, { cases: [caseOf(apply(7, "Taken"))], validateOnly: true })).status).toBe(0);
    await expect(run(apply(7, "("))).rejects.toThrow(/steps\[0\]\.expectError: not a pattern/);
  });

  test("is a field in format 2, and a comment in the HCL of a case or a stack", async (context) => {
    const hcl = (size, comment = "") => `${comment}\nresource "store_item" "a" {\n name = "a"\n size = ${size}\n}`;
    const cwd = project(context, {
      "good/1.tf": hcl(1),
      "good/2.tf": hcl(7, "# expectError: cannot gr.w"),
      "good/3.tf": hcl(2),
      "bad.tf": hcl(1, "// expectError: cannot"),
      "twice.tf": hcl(1, "# expectError: a\n# expectError: b"),
    });
    const configuration = { "store_item.a": { config: { name: "a", size: 7 } } };
    const stored = { format: 2, configuration, steps: [{ op: "apply", expectError: "Taken" }] };
    expect((await checkStore(picky, { cases: [join(cwd, "good"), stored] })).status).toBe(0);
    expect(errorsOf(await checkStore(picky, { cases: [join(cwd, "bad.tf")] }))).toEqual(["expectation"]);
    await expect(checkStore(picky, { cases: [join(cwd, "twice.tf")] })).rejects.toThrow("twice.tf:2: expectError");
    const stack = { manifests: join(cwd, "good"), providers: { store: storeProvider(picky).provider } };
    expect((await checkStack(stack)).ok).toBe(true);
    const step = { config: { "store_item.a": { size: 7 } } };
    expect((await checkStack({ ...stack, cases: [{ format: 1, steps: [step] }] })).incomplete).toHaveLength(1);
    expect((await checkStack({ ...stack, cases: [{ format: 1, steps: [{ ...step, expectError: "." }] }] })).ok).toBe(
      true,
    );
  });

  test("holds for a Pulumi provider", async () => {
    const provider = { create: async (inputs) => (inputs.size === 7 ? refuse("403") : { id: "1", outs: inputs }) };
    const check = (step) =>
      checkDynamicProvider({ provider, inputs: fc.constant({}), cases: [caseOf("dynamic", step)] });
    expect((await check(apply(7))).incomplete).toHaveLength(1);
    expect((await check(apply(7, "403"))).ok).toBe(true);
    expect(errorsOf(await check(apply(1, "403")))).toEqual(["expectation"]);
  });
});

test("a regression case of an unknown type is missing", async (context) => {
  const regressions = project(context, { "typo.json": caseOf("store_itme", {}) });
  const { status, incomplete, sequences } = await checkStore(undefined, { regressions, runs: 2 });
  expect([status, sequences]).toEqual([2, 2]);
  expect(incomplete).toEqual([expect.stringMatching(/typo\.json was not run: .* no type "store_itme"/)]);
});

describe("a limit on applies", () => {
  test("keeps the fault that has shown, and names the cases that were skipped", async () => {
    const drifting = ({ read }) => ({ read: (request) => ({ ...read(request), size: 5 }) });
    const cases = [caseOf(apply(1)), caseOf(apply(2))];
    const report = await checkStore(drifting, { cases, maxApplies: 2 });
    expect([report.status, errorsOf(report)]).toEqual([1, ["perpetual-diff size"]]);
    const healthy = await checkStore(undefined, { cases, maxApplies: 2 });
    expect(healthy.status).toBe(2);
    expect(healthy.incomplete).toEqual([
      "store_item: case 2 was not run to its end: the limit on applies was reached.",
    ]);
  });

  test("is a budget for generated sequences, unless it leaves next to none", async () => {
    expect(await checkStore(undefined, { maxApplies: 2 })).toMatchObject({ status: 2, findings: [] });
    const { status, resources } = await checkStore(undefined, { maxApplies: 60 });
    expect([status, resources[0].notes.join()]).toEqual([0, expect.stringContaining("Ended early")]);
  });

  test("that the fixture does not fit in still gives a report", async (context) => {
    const fixture = project(context, { "main.tf": `resource "store_item" "parent" {\n count = 2\n name = "p"\n}` });
    expect((await checked({ provider: storeProvider().provider, fixture, maxApplies: 2 })).status).toBe(2);
  });
});
