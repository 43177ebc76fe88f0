import { join, resolve } from "node:path";
import { checkStack, formatReport, Registry, Rejection, withStack } from "tfshadow";
import { describeStack } from "tfshadow/vitest";
import { expect, test } from "vitest";
import { directory, manifest, ref, rules, thing, world } from "./support.ts";

const chain = [
  thing("d", { parent: ref("thing.c.id") }),
  thing("c", {}, { dependsOn: ["thing.b"] }),
  thing("b", { parent: ref("thing.a.id") }),
  thing("a"),
];

describeStack("a chain", { manifests: chain, providers: world().providers, runs: 5, seed: 1 });

test("paths resolve from the manifest's directory, and an absolute one is kept", async () => {
  const root = directory({ "sub/stack.yaml": [thing("a")] });
  const registry = await new Registry().load(join(root, "sub/stack.yaml"));
  expect(registry.resolvePath("thing.a", resolve("/elsewhere/x"))).toBe(resolve("/elsewhere/x"));
  expect(registry.resolvePath("thing.a", "x/y")).toBe(join(root, "sub/x/y"));
  expect(registry.resolvePath("thing.a", "../y")).toBe(join(root, "y"));
  expect(registry.lookup("thing.a").manifest.spec.config).toEqual({ name: "a" });
  expect(registry.lookup("thing.b")).toBeUndefined();
});

test("four resources registered in reverse are created in dependency order and destroyed in reverse", async () => {
  const registry = new Registry();
  for (const one of chain) registry.register(one);
  expect(registry.order()).toEqual(["thing.a", "thing.b", "thing.c", "thing.d"]);
  const { providers, log } = world();
  expect((await checkStack({ manifests: registry, providers })).findings).toEqual([]);
  expect(log.join()).toBe("create a,create b,create c,create d,delete d,delete c,delete b,delete a");
});

test("of two failing resources a real run reaches one, and a dry run returns both errors", async () => {
  const seen = [];
  const { providers, log } = world(() => ({
    plan({ config }) {
      seen.push(config.name);
      if (config.name !== "c") throw new Rejection("no");
    },
  }));
  const manifests = [thing("a"), thing("b"), thing("c", { parent: ref("thing.a.id") })];
  expect(rules(await checkStack({ manifests, providers }))).toEqual(["stack-error thing.a"]);
  expect(seen.splice(0)).toEqual(["a"]);
  const dry = await checkStack({ manifests, providers, dryRun: true });
  expect(rules(dry)).toEqual(["stack-error thing.a", "stack-error thing.b"]);
  expect(formatReport(dry)).toMatch(/Would create thing\.c[^]*Failed: 2 errors/);
  expect(log).toEqual([]);
});

test("a failed create stops the run, and what was made is destroyed in reverse", async () => {
  const { providers, log } = world();
  const manifests = [thing("a"), thing("b", { parent: ref("thing.a.id") }), thing("bad"), thing("z")];
  const report = await checkStack({ manifests, providers });
  expect(rules(report)).toEqual(["stack-error thing.bad"]);
  expect(formatReport(report)).toContain("the backend says no");
  expect(log.join()).toBe("create a,create b,refuse bad,delete b,delete a");
});

test("an interrupt destroys what was made", async () => {
  const controller = new AbortController();
  const { providers, log } = world();
  const provisioners = { stop: { apply: async () => controller.abort() } };
  const manifests = [thing("a"), thing("b", {}, { provisioners: [{ type: "stop" }] }), thing("c")];
  const report = await checkStack({ manifests, providers, provisioners, signal: controller.signal });
  expect(report).toMatchObject({ ok: false, interrupted: true, findings: [] });
  expect(log.join()).toBe("create a,create b,delete b,delete a");
});

test("a replacement deletes dependants first, or last with createBeforeDestroy", async () => {
  for (const [createBeforeDestroy, expected] of [
    [false, "delete b,delete a,create a2,create b"],
    [true, "create a2,create b,delete b,delete a"],
  ]) {
    const { providers, log, objects } = world();
    const manifests = [thing("a"), thing("b", { parent: ref("thing.a.id") }, { createBeforeDestroy })];
    await withStack({ manifests, providers }, async (stack) => {
      await stack.apply();
      log.length = 0;
      expect(await stack.apply({ config: { "thing.a": { name: "a2" } } })).toEqual([]);
      expect(log.join()).toBe(expected);
      expect(await stack.test()).toEqual([]);
    });
    expect(objects.size).toBe(0);
  }
});

test("when the create of a create-before-destroy fails, the old object stays", async () => {
  const { providers, objects } = world();
  await withStack({ manifests: [thing("a", {}, { createBeforeDestroy: true })], providers }, async (stack) => {
    await stack.apply();
    const before = stack.state();
    expect(await stack.apply({ config: { "thing.a": { name: "bad" } } })).toHaveLength(1);
    expect(stack.state()).toEqual(before);
  });
  expect(objects.size).toBe(0);
});

test("test applies nothing, and a dry run leaves the state alone", async () => {
  const { providers, log } = world();
  await withStack({ manifests: [thing("a")], providers }, async (stack) => {
    expect(await stack.test()).toMatchObject([{ details: [{ message: "it has not been applied" }] }]);
    await stack.apply();
    const before = stack.state();
    expect(await stack.dryRun({ count: { "thing.a": 3 } })).toEqual([]);
    expect(stack.state()).toEqual(before);
    expect(stack.get("thing.a.id")).toBe("id1");
    expect(log).toEqual(["create a"]);
  });
});

test("a data source is read after the changes that it depends on", async () => {
  const census = (name, spec) => manifest("DataSource", name, { type: "census", ...spec });
  const manifests = [
    thing("a", {}, { count: 2 }),
    census("early", { expect: { total: 0 } }),
    census("late", { dependsOn: ["thing.a"] }),
    thing("b", { size: ref("data.census.late.total") }, { expect: { size: 2 } }),
  ];
  expect((await checkStack({ manifests, providers: world().providers })).findings).toEqual([]);
});

test("modules take inputs, give outputs and keep their own state and directory", async () => {
  const root = directory({
    "stack.yaml": [
      thing("a"),
      manifest("Module", "m", { source: "inner", inputs: { parent: ref("thing.a.id") } }),
      thing("z", { others: ref("module.m.ids"), note: ref("module.m.thing.a[1].note") }),
    ],
    "inner/main.yaml": [
      thing("a", { parent: ref("var.parent"), note: { $file: "note.txt" } }, { count: 2 }),
      manifest("Output", "ids", { value: ref("thing.a[*].id") }),
    ],
    "inner/note.txt": "from the file",
  });
  await withStack({ manifests: join(root, "stack.yaml"), providers: world().providers }, async (stack) => {
    expect(await stack.apply()).toEqual([]);
    expect(stack.get("thing.z")).toMatchObject({ others: ["id2", "id3"], note: "from the file" });
    expect(stack.get("module.m.thing.a[0].parent")).toBe("id1");
    expect(Object.keys(stack.state()["module.m"].resources)).toEqual(["thing.a.0", "thing.a.1"]);
  });
});

test("every failed expectation is reported, and a secret stays hidden wherever it flows", async () => {
  const manifests = [
    thing("a", { password: "pw1" }, { expect: { name: "a", id: { $matches: "^x" }, size: 3 } }),
    thing("b", { note: ref("thing.a.password") }, { expect: { note: "other" } }),
  ];
  const report = await checkStack({ manifests, providers: world().providers });
  expect(report.findings.map(({ rule, details }) => [rule, details[0].path, details[0].actual])).toEqual([
    ["expectation", "id", '"id1"'],
    ["expectation", "size", "null"],
    ["expectation", "note", "(sensitive)"],
  ]);
  expect(JSON.stringify(report)).not.toContain("pw1");
});

test("provider config comes from the environment, and {{unique}} differs between runs", async ({ onTestFinished }) => {
  process.env.TF_VAR_stack_token = "token-123456";
  onTestFinished(() => void delete process.env.TF_VAR_stack_token);
  const tokens = new Set();
  const { providers, log } = world(undefined, {
    config: { attributes: { token: { type: "string", required: true } } },
    configure: ({ token }) => void tokens.add(token),
  });
  const manifests = [
    manifest("Provider", "world", { config: { token: { $variable: "stack_token" } } }),
    thing("a", { name: "{{unique}}-a" }),
  ];
  const options = { manifests, providers, ledger: directory() };
  expect(JSON.stringify([await checkStack(options), await checkStack(options)])).not.toContain("token-123456");
  expect([...tokens]).toEqual(["token-123456"]);
  expect(new Set(log.filter((line) => /^create tfs\w{7}-a$/.test(line))).size).toBe(2);
});

test("a long chain needs no deep stack", () => {
  const registry = new Registry();
  for (let n = 20_000; n > 0; n--)
    registry.register(thing(`t${n}`, {}, { dependsOn: n > 1 ? [`thing.t${n - 1}`] : [] }));
  expect(registry.order().slice(0, 2)).toEqual(["thing.t1", "thing.t2"]);
});
