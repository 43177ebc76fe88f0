import { withStack } from "tfshadow";
import { expect, test } from "vitest";
import { alterGraph } from "../../src/stack/alterGraph.ts";
import { Harness } from "../../src/check/Harness.ts";
import { prepareStack, toRegistry } from "../../src/check/stack/prepareStack.ts";
import { StackRun } from "../../src/check/stack/StackRun.ts";
import { fixCountBoundary, prune, toStateData } from "../../src/stack/State.ts";
import { formatInstance, formatKey, parseKey } from "../../src/stack/stateKey.ts";
import { ref, thing, world } from "./support.ts";

const held = (json) => ({ stored: json && { version: 0, json, private: "", tainted: false } });
const resource = (json, rest = {}) => ({ provider: "p", dependencies: [], primary: held(json), deposed: [], ...rest });
const moduleWith = (resources, outputs = {}) => ({
  resources: new Map(Object.entries(resources)),
  outputs: new Map(Object.entries(outputs)),
});

test.each([
  ["a.b.3", { type: "a", name: "b", index: 3 }],
  ["a.b.0", { type: "a", name: "b", index: 0 }],
  ["a.b", { type: "a", name: "b" }],
  ["data.a.b", { type: "data.a", name: "b" }],
  ["data.a.b.1", { type: "data.a", name: "b", index: 1 }],
])("the key %s is read and written back", (text, key) => {
  expect(parseKey(text)).toEqual(key);
  expect(formatKey(key)).toBe(text);
});

test.each(["a.b.c", "a.b.1.2", "a", "", ".b", "a.", "a.b.-1", "a.b.+1", "a.b.01", "data.a", "data.a.0"])(
  "%j is no key",
  (text) => expect(() => parseKey(text)).toThrow("not a state key"),
);

test("an address leaves out the root module and starts with any other", () => {
  expect(formatInstance("", parseKey("a.b"))).toBe("a.b");
  expect(formatInstance("module.m.module.n", parseKey("data.a.b.2"))).toBe("module.m.module.n.data.a.b[2]");
});

test("one prune drops all that stands for nothing", () => {
  const root = moduleWith(
    {
      "a.kept": resource("1", { dependencies: ["y", "x", "y"], deposed: [held(null)] }),
      "a.deposed": resource(null, { deposed: [held("2")] }),
      "a.blank": resource(null, { deposed: [held(null)] }),
    },
    { known: 1, open: [{ $unknown: {} }] },
  );
  const state = new Map(Object.entries({ "": root, "module.empty": moduleWith({ "a.b": resource(null) }) }));
  prune(state);
  expect(toStateData(state)).toEqual({
    root: {
      resources: {
        "a.kept": { provider: "p", dependencies: ["x", "y"], primary: held("1").stored, deposed: [] },
        "a.deposed": { provider: "p", dependencies: [], primary: null, deposed: [held("2").stored] },
      },
      outputs: { known: 1 },
    },
  });
});

test.each([
  [["a.x"], 3, { "a.x.0": "a.x" }],
  [["a.x", "a.x.1"], 2, { "a.x.0": "a.x", "a.x.1": "a.x.1" }],
  [["a.x.0"], 1, { "a.x": "a.x.0" }],
  [["a.x.0"], 3, { "a.x.0": "a.x.0" }],
  [["a.x.1"], 1, { "a.x.1": "a.x.1" }],
  [["a.x", "a.x.0"], 1, { "a.x": "a.x", "a.x.0": "a.x.0" }],
  [["a.x", "a.x.0"], 3, { "a.x": "a.x", "a.x.0": "a.x.0" }],
  [["data.a.x"], 3, { "data.a.x": "data.a.x" }],
])("the keys %j with a count of %i", (keys, count, expected) => {
  const module = moduleWith(Object.fromEntries(keys.map((key) => [key, resource(key)])));
  fixCountBoundary(module, { type: "a", name: "x" }, count);
  expect(Object.fromEntries([...module.resources].map(([key, one]) => [key, one.primary.stored.json]))).toEqual(
    expected,
  );
});

test("count 1, 3, 1 moves the first object and never recreates it", async () => {
  const { providers, log } = world();
  await withStack({ manifests: [thing("x")], providers }, async (stack) => {
    const keysAt = async (count) => {
      expect([...(await stack.apply({ count: { "thing.x": count } })), ...(await stack.test())]).toEqual([]);
      return Object.keys(stack.state().root?.resources ?? {}).sort();
    };
    expect(await keysAt(1)).toEqual(["thing.x"]);
    expect(await keysAt(3)).toEqual(["thing.x.0", "thing.x.1", "thing.x.2"]);
    expect(stack.get("thing.x[*].id")).toEqual(["id1", "id2", "id3"]);
    expect(await keysAt(1)).toEqual(["thing.x"]);
    expect(stack.get("thing.x.id")).toBe("id1");
    expect(await keysAt(0)).toEqual([]);
  });
  expect(log.filter((line) => line.startsWith("create"))).toHaveLength(3);
});

test.each([
  [1, "thing.x.0", "id2"],
  [3, "thing.x", "id1"],
])("with both keys present, a count of %i destroys %s", async (count, _key, survivor) => {
  const { providers, objects } = world();
  const options = { manifests: [thing("x", {}, { count: 2 })], providers };
  await Harness.run({}, async (harness) => {
    const stack = await prepareStack(harness, await toRegistry(options.manifests), options);
    const run = new StackRun(stack);
    await run.walk.apply(stack.graph);
    const { resources } = run.walk.deployment.state.get("");
    resources.set("thing.x", resources.get("thing.x.1")).delete("thing.x.1");
    expect(await run.walk.apply(alterGraph(stack.graph, { count: { "thing.x": count } }))).toEqual([]);
    expect(["id1", "id2"].filter((id) => objects.has(id))).toEqual([survivor]);
    await run.release();
  });
  expect(objects.size).toBe(0);
});

test("a lower count takes away the instances that need what is gone", async () => {
  const manifests = [
    thing("a", {}, { count: 3 }),
    thing("each", { parent: ref("thing.a[count.index].id") }, { count: 3 }),
    thing("last", { parent: ref("thing.a[2].id") }),
    thing("all", { others: ref("thing.a[*].id") }),
  ];
  await withStack({ manifests, providers: world().providers }, async (stack) => {
    await stack.apply();
    expect(await stack.apply({ count: { "thing.a": 1 } })).toEqual([]);
    expect(Object.keys(stack.state().root.resources).sort()).toEqual(["thing.a", "thing.all", "thing.each"]);
    expect(await stack.apply({ count: { "thing.a": 0 } })).toEqual([]);
    expect(stack.get("thing.all.others")).toEqual([]);
  });
});
