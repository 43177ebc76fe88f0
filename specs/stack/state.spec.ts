import { withStack } from "tfshadow";
import { expect, test } from "vitest";
import { graphAt } from "../../src/config/graphAt.ts";
import { nameOf } from "../../src/config/NodeName.ts";
import { fixCountBoundary, prune, toStateData } from "../../src/terraform/State.ts";
import { instanceAddress, stateKey } from "../../src/terraform/stateKey.ts";
import { ref, thing, withSession, world } from "./support.ts";

const stored = (json) => json && { version: 0, json, private: "", tainted: false };
const instance = (json, ...deposed) => ({ stored: stored(json), deposed: deposed.map((old) => instance(old)) });

test.each([
  ["a.b", 3, "a.b.3", "a.b[3]"],
  ["a.b", 0, "a.b.0", "a.b[0]"],
  ["a.b", undefined, "a.b", "a.b"],
  ["a.b", "0", 'a.b["0"]', 'a.b["0"]'],
  ["data.a.b", 1, "data.a.b.1", "data.a.b[1]"],
  ["module.m.module.n.data.a.b", 2, "data.a.b.2", "module.m.module.n.data.a.b[2]"],
])("the instance of %s with the key %j is %s in its module's state", (node, key, inState, address) => {
  expect(stateKey(nameOf(node), key)).toBe(inState);
  expect(instanceAddress(node, key)).toBe(address);
});

test("one prune drops all that stands for nothing", () => {
  const instances = {
    "a.kept": instance("1"),
    "a.deposed": instance(null, "2"),
    "a.blank": instance(null),
    "module.empty.a.b": instance(null),
  };
  const configuration = Object.fromEntries(Object.keys(instances).map((address) => [address, { config: {} }]));
  configuration["a.kept"].dependsOn = ["a.deposed", "a.blank", "a.deposed"];
  const state = new Map(
    graphAt(configuration, {}).map((node) => [
      node.address,
      { node, provider: "p", instances: new Map([[undefined, instances[node.address]]]) },
    ]),
  );
  prune(state);
  expect(
    toStateData(state, [
      ["output.known", 1],
      ["output.open", [{ $unknown: {} }]],
    ]),
  ).toEqual({
    root: {
      resources: {
        "a.kept": { provider: "p", dependencies: ["a.blank", "a.deposed"], primary: stored("1"), deposed: [] },
        "a.deposed": { provider: "p", dependencies: [], primary: null, deposed: [stored("2")] },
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
  [['a.x["0"]'], 1, { 'a.x["0"]': 'a.x["0"]' }],
])("the keys %j with a count of %i", (keys, count, expected) => {
  const keyOf = { "a.x": undefined, "a.x.0": 0, "a.x.1": 1, 'a.x["0"]': "0" };
  const instances = new Map(keys.map((key) => [keyOf[key], key]));
  fixCountBoundary(instances, count);
  expect(Object.fromEntries([...instances].map(([key, one]) => [stateKey(nameOf("a.x"), key), one]))).toEqual(expected);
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
  await withSession({ manifests: [thing("x", {}, { count: 2 })], providers }, async ({ walker }) => {
    await walker.apply(walker.graph({}));
    const { instances } = walker.deployment.state.get("thing.x");
    instances.set(undefined, instances.get(1)).delete(1);
    await walker.apply(walker.graph({ count: { "thing.x": count } }));
    expect(walker.journal.faults).toEqual([]);
    expect(["id1", "id2"].filter((id) => objects.has(id))).toEqual([survivor]);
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
