import { join } from "node:path";
import { checkProvider, checkStack, defineProvider } from "tfshadow";
import { expect, test } from "vitest";
import { directory, manifest, thing, world } from "../stack/support.ts";
import { callsOf, hcl, named, steps } from "./hclSupport.ts";

const FIRST = "lifecycle {\n    create_before_destroy = true\n  }";
const child = (name, parent, ...lines) => named(name, `parent = thing.${parent}.id`, ...lines);

test("a node that has been removed no longer makes its parent create first", async () => {
  const [old, renamed] = [hcl("a", 'name = "old"'), hcl("a", 'name = "new"')];
  expect(await callsOf(old + child("b", "a", FIRST), old, renamed)).toBe(
    "create old,create b,delete b,delete old,create new,delete new",
  );
  expect(await callsOf(old + child("b", "a", FIRST), renamed)).toBe(
    "create old,create b,delete b,delete old,create new,delete new",
  );
});

test("a removed node goes as it was last applied", async () => {
  expect(await callsOf(named("a"), named("a", FIRST), named("z"))).toBe("create a,create z,delete a,delete z");
});

test("a step that creates first does so for the parents too", async () => {
  const { provider, log, objects } = world();
  const configuration = {
    "thing.p": { config: { name: "p" } },
    "thing.c": { config: { name: "c", parent: { $ref: "thing.p.id" } } },
  };
  const config = { "thing.p": { name: "q" }, "thing.c": { name: "d" } };
  const cases = [
    { format: 2, configuration, steps: [{ op: "apply" }, { op: "apply", config, createBeforeDestroy: true }] },
  ];
  expect((await checkProvider({ provider, cases })).findings).toEqual([]);
  expect(log.slice(2, 6)).toEqual(["create q", "create d", "delete c", "delete p"]);
  expect(objects.size).toBe(0);
});

test("ignore_changes = all keeps an attribute that has a default", async () => {
  const attributes = { size: { type: "number", optional: true, computed: true, default: 1 } };
  const same = ({ config }) => config;
  const provider = defineProvider({ resources: { thing: { schema: { attributes }, create: same, update: same } } });
  const cases = [steps(hcl("a", "size = 2", "lifecycle {\n    ignore_changes = all\n  }"))];
  const report = await checkProvider({ provider, cases });
  expect(report.findings).toEqual([]);
  expect(report.resources[0].applies).toBeGreaterThan(0);
});

test("replace_triggered_by follows a key with the placeholder", async () => {
  const file = (size) =>
    hcl("a", 'for_each = toset(["{{unique}}"])', 'name = "a"', `size = ${size}`) +
    named("b", 'lifecycle {\n    replace_triggered_by = [thing.a["{{unique}}"].size]\n  }');
  expect(await callsOf(file(1), file(2))).toBe("create a,create b,delete b,update a,create b,delete b,delete a");
});

test("a data source that refers to a resource only through a local value is read at plan", async () => {
  const attributes = { of: { type: "string", required: true }, length: { type: "number", computed: true } };
  const read = ({ config }) => ({ ...config, length: config.of.length });
  const log = [];
  const create = ({ config }) => (log.push(config.name), config);
  const provider = defineProvider({
    resources: {
      thing: { schema: { attributes: { name: { type: "string", required: true, forceNew: true } } }, create },
    },
    dataSources: { text: { schema: { attributes }, read } },
  });
  const file = `${named("ab")}locals {\n  name = thing.ab.name\n}\ndata "text" "t" {\n  of = local.name\n}\n`;
  await checkProvider({
    provider,
    cases: [steps(file + hcl("c", "count = data.text.t.length", 'name = "c${count.index}"'))],
  });
  expect(new Set(log)).toEqual(new Set(["ab", "c0", "c1"]));
});

test("a generated step that removes what a for_each needs is no error of the stack", async () => {
  const { providers } = world();
  const file =
    named("a") +
    hcl("r", 'for_each = toset(["x"])', "name = each.key", "note = thing.a.id") +
    named("t", "note = values(thing.r)[0].id");
  const report = await checkStack({ manifests: steps(file), providers, runs: 30, seed: 1 });
  expect(report.findings.filter(({ rule }) => rule === "stack-error")).toEqual([]);
  expect(report.sequences).toBeGreaterThan(1);
});

test("a later step of a stack that fails is an error at its own file", async () => {
  const root = steps(named("a"), hcl("a", 'name = "invalid"'), named("a", "size = 1"));
  const { findings } = await checkStack({ manifests: root, providers: world().providers });
  expect(findings).toMatchObject([{ rule: "stack-error", message: expect.stringContaining(join(root, "2.tf")) }]);
});

test("a resource that names another provider in a later step is changed by that one", async () => {
  const [first, second] = [world(), world(() => ({ read: ({ state }) => state }))];
  const alias = 'provider "thing" {\n  alias = "other"\n}\n';
  const manifests = steps(alias + named("a"), alias + named("a", "provider = thing.other", "size = 1"));
  await checkStack({ manifests, providers: { thing: first.provider, "thing.other": second.provider } });
  expect([first.log, second.log]).toEqual([["create a"], ["update a", "delete a"]]);
});

test.for([
  ['for_each = ["a"]', "for_each: must be a map, or a set of strings"],
  ["count = -1", "count: must be a whole number"],
  ['provisioner "local-exec" { command = "echo ${self.id}" }', "a command must be constant"],
])("%s in a later step is refused before anything is created", async ([line, problem]) => {
  const { provider, log } = world();
  const run = checkProvider({ provider, cases: [steps(named("a"), named("a", line))] });
  await expect(run).rejects.toThrow(new RegExp(`2\\.tf:\\d+: ${problem}`));
  expect(log).toEqual([]);
});

test("a dynamic block over a reference runs on a provider with a backend", async () => {
  const tag = { nesting: "list", attributes: { key: { type: "string", required: true } } };
  const made = [];
  const schema = { attributes: { name: { type: "string", required: true } }, blocks: { tag } };
  const create = ({ config }) => (made.push(config.tag.map(({ key }) => key)), config);
  const provider = defineProvider({ backend: true, resources: { thing: { schema, create, update: create } } });
  const block = 'dynamic "tag" {\n for_each = [thing.a.name]\n content {\n key = tag.value\n }\n}';
  await checkProvider({ provider, cases: [steps(named("a") + named("b", block))] });
  expect(made).toEqual([[], ["a"]]);
});

test("in a manifest, $hcl is a key like any other", async () => {
  const made = [];
  const schema = { attributes: { tags: { type: ["map", "string"], optional: true, forceNew: true } } };
  const provider = defineProvider({
    resources: { thing: { schema, create: ({ config }) => (made.push(config.tags), config) } },
  });
  const tags = { $hcl: "a ${b", other: "c" };
  await checkStack({
    manifests: [manifest("Resource", "a", { type: "thing", config: { tags } })],
    providers: { provider },
  });
  expect(made[0]).toEqual(tags);
});

test("a saved case runs on the fixture that it came from, though its secret has become a variable", async () => {
  const fixture = [thing("p", { password: "hunter2-parent" })];
  const faulty = () =>
    world((objects) => ({ read: ({ state }) => (objects.has(state.id) ? { ...state, size: null } : null) }));
  const cases = [join(directory({ "c.tf": child("c", "p", "size = 1") }), "c.tf")];
  const { findings } = await checkProvider({ provider: faulty().provider, fixture, cases });
  const { provider, log } = faulty();
  const again = await checkProvider({ provider, fixture, cases: [findings[0].case] });
  expect(again.findings.map(({ rule }) => rule)).toEqual(["perpetual-diff"]);
  expect(log.filter((call) => call === "create p")).toHaveLength(1);
});

test("a case with several types counts as one sequence", async () => {
  const cases = [steps(`${named("a")}data "census" "all" {}\n`)];
  const report = await checkProvider({ provider: world().provider, cases });
  expect(report.resources.map(({ sequences }) => sequences)).toEqual([1, 1]);
  expect(report.sequences).toBe(1);
});
