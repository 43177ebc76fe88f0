import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkDynamicProvider, checkProvider, checkStack, defineProvider, formatReport, Rejection } from "tfshadow";
import fc from "fast-check";
import { expect, test } from "vitest";
import { caseOf, storeProvider } from "../../fixtures/storeProvider.ts";
import { manifest } from "../stack/support.ts";
import { backendIn, backendPlugin, checkArguments, TOKEN } from "../support/backend.ts";
import { errorsOf, project, tfshadow, userProject, vitest } from "../support/run.ts";

const cases = [caseOf({ name: "a" })];

/** A file for an inventory, and a provider whose every create does something to it. */
function watched(context, before, change) {
  const file = join(project(context, { list: before }), "list");
  const onCreate = () => change(file);
  const { provider } = storeProvider(({ create }) => ({ create: (request) => (onCreate(), create(request)) }));
  return { options: { provider, cases, inventory: `cat ${file}` }, onCreate };
}

test("the same lines in another order are no change", async (context) => {
  const { options } = watched(context, "a\nb\n", (file) => writeFileSync(file, "b\r\n\r\na"));
  expect(await checkProvider(options)).toMatchObject({ ok: true, inventory: { removed: [], added: [] } });
});

test("what is gone and what is new fail the run, and a repeated line counts each time", async (context) => {
  const { options } = watched(context, "a\nb\n", (file) => writeFileSync(file, "b\nb\nc\n"));
  const report = await checkProvider(options);
  expect([errorsOf(report), report.inventory]).toEqual([["inventory-change"], { removed: ["a"], added: ["b", "c"] }]);
  expect(formatReport(report)).toMatch(/changed or deleted: a[^]*changed or left behind: c/);
});

test("a command that fails at the start stops the run, and one that fails at the end leaves it incomplete", async (context) => {
  const { options } = watched(context, "", (file) => rmSync(file));
  expect(await checkProvider(options)).toMatchObject({ ok: false, incomplete: [expect.stringContaining("status 1")] });
  await expect(checkProvider(options)).rejects.toThrow(/inventory command ended with status 1.*No such file/);
  await expect(checkProvider({ ...options, inventory: " " })).rejects.toThrow("give a command");
});

test("one that lists nothing has failed if it complains, and otherwise is said to have shown nothing", async (context) => {
  const { options } = watched(context, "", () => {});
  expect(await checkProvider({ ...options, inventory: "nosuchcmd list | sort" })).toMatchObject({
    ok: false,
    incomplete: [expect.stringContaining("nosuchcmd")],
  });
  const report = await checkProvider(options);
  expect([report.ok, report.notChecked]).toEqual([
    true,
    expect.arrayContaining([expect.stringContaining("inventory")]),
  ]);
});

test("an interrupt ends a command that hangs", async (context) => {
  const { options } = watched(context, "", () => {});
  const report = await checkProvider({ ...options, inventory: "exec sleep 600", signal: AbortSignal.timeout(50) });
  expect(report).toMatchObject({ interrupted: true, sequences: 0 });
});

test("stacks and Pulumi checks take it too", async (context) => {
  const append = (file) => writeFileSync(file, "new\n", { flag: "a" });
  const { options, onCreate } = watched(context, "", append);
  const { provider, inventory } = options;
  const manifests = [manifest("Resource", "a", { type: "store_item", config: { name: "a" } })];
  const dynamic = { create: async () => (onCreate(), { id: "a", outs: {} }) };
  const reports = await Promise.all([
    checkStack({ manifests, providers: { store: provider }, inventory }),
    checkDynamicProvider({ provider: dynamic, inputs: fc.constant({}), runs: 1, inventory, ledger: project(context) }),
  ]);
  for (const report of reports) expect(errorsOf(report)).toContain("inventory-change");
});

test("what a release has left does not fail the candidate by way of the inventory", async (context) => {
  const file = join(project(context, { list: "" }), "list");
  const schema = { attributes: { name: { type: "string", required: true } } };
  const create = ({ planned }) => (writeFileSync(file, `${readFileSync(file)}${planned.name}\n`), planned);
  const build = (more) =>
    defineProvider({
      config: { attributes: { endpoint: { type: "string", optional: true } } },
      resources: { item: { schema, create, ...more } },
    });
  const report = await checkProvider({
    provider: build({ delete: () => Promise.reject(new Rejection("locked")) }),
    shadow: build({}),
    cases: [caseOf("item", { name: "{{unique}}" })],
    inventory: `cat ${file}`,
    ledger: project(context),
  });
  expect([errorsOf(report), report.inventory.added.length]).toEqual([[], report.leaks.length]);
});

const one = { "case.json": caseOf("backend_object", { name: "{{unique}}" }) };
/** It grows with every call, and then shows the provider config. */
const CHANGING = "test -e backend/calls && cat provider.json; true";

test("the flag proves a clean backend, and overrides the config file", async (context) => {
  const backend = backendIn(project(context, { ...one, "tfshadow.config.json": { inventory: CHANGING } }));
  const flags = await checkArguments("--case", "case.json");
  const changed = await tfshadow(flags, backend.options);
  expect(changed).toMatchObject({ status: 1, stdout: expect.stringContaining("inventory-change") });
  expect(changed.output).not.toContain(TOKEN);
  const clean = await tfshadow([...flags, "--inventory", "ls backend/objects", "--json"], backend.options);
  expect([clean.status, JSON.parse(clean.stdout).inventory]).toEqual([0, { removed: [], added: [] }]);
});

test("the command for stacks has the flag", async (context) => {
  const cwd = project(context, { "main.tf": 'resource "terraform_data" "a" {}\n' });
  const { status, stdout } = await tfshadow(["stack", "main.tf", "--inventory", "echo x >> list; cat list"], { cwd });
  expect([status, stdout]).toEqual([1, expect.stringContaining("changed or left behind: x")]);
});

test("under vitest a change fails the test of the type that made it", async (context) => {
  const options = { shadow: "replay", providerConfig: "provider.json", cases: ["case.json"], inventory: CHANGING };
  const spec = `import { plugin } from "tfshadow"; import { describeProvider } from "tfshadow/vitest";
    describeProvider("backend", { provider: plugin(${JSON.stringify(await backendPlugin())}), ...${JSON.stringify(options)} });`;
  const backend = backendIn(userProject(context, { ...one, "a.spec.js": spec }));
  const { status, output } = await vitest([], backend.options);
  expect([status, output]).toEqual([1, expect.stringMatching(/backend_object[^]*inventory-change/)]);
});
