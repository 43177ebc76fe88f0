import { checkStack, defineProvider, Registry } from "tfshadow";
import { expect, test } from "vitest";
import { linkGraph } from "../../src/config/linkGraph.ts";
import { toConfiguration } from "../../src/config/manifests/toConfiguration.ts";
import { Itinerary } from "../../src/terraform/Itinerary.ts";
import { manifest, ref, rules, thing, withSession, world } from "./support.ts";

const diamond = [
  thing("top"),
  thing("left", { parent: ref("thing.top.id") }),
  thing("right", { parent: ref("thing.top.id") }),
  thing("bottom", { others: [ref("thing.left.id"), ref("thing.right.id")] }),
];

test("the replay twin takes another legal order, over just what the real side reached", async () => {
  const graph = linkGraph(toConfiguration((await new Registry().load(...diamond)).declarations));
  const real = new Itinerary();
  const walk = (itinerary, limit) => {
    const names = [];
    const halted = () => names.length === limit;
    itinerary.begin();
    for (const { name } of itinerary.visit(graph, ({ depth }) => depth, halted)) names.push(name);
    return names.join();
  };
  expect(walk(real)).toBe("top,left,right,bottom");
  expect(walk(real, 2)).toBe("top,left");
  const mirror = new Itinerary(real);
  expect(walk(mirror)).toBe("top,right,left,bottom");
  expect(walk(mirror)).toBe("top,left");
});

test.each([
  ["makes other calls", (walk, graph) => walk.apply(graph.with(0, { ...graph[0], overlay: { name: "other" } }))],
  ["makes fewer calls", (walk, graph) => walk.apply(graph.slice(0, -1))],
  ["ends in another state", (walk, graph) => walk.apply(graph).finally(() => walk.deployment.state.clear())],
])("a second walk that %s is a shadow error", async (_, second) => {
  const { providers, log } = world();
  const faults = await withSession({ manifests: diamond, providers }, (session) =>
    session.do((walk) => (walk === session.walker ? walk.apply(walk.graph({})) : second(walk, walk.graph({})))),
  );
  expect(new Set(faults.map(({ rule }) => rule))).toEqual(new Set(["shadow-mismatch"]));
  expect(log).toHaveLength(8);
});

test("a provider that changes its argument is found, and the stack shrinks to one resource", async () => {
  const { providers } = world(() => ({ plan: ({ config }) => void (config.name === "left" && (config.note = "x")) }));
  const { findings } = await checkStack({ manifests: diamond, providers });
  expect(findings[0]).toMatchObject({ rule: "argument-mutation", path: "note", stack: { address: "thing.left" } });
  expect(findings[0].stack.case.steps).toEqual([{ remove: ["thing.right", "thing.bottom"] }]);
});

const note = (handlers) => ({
  resources: {
    note: {
      schema: { attributes: { text: { type: "string", required: true }, seen: { type: "string", computed: true } } },
      create: ({ config }) => ({ ...config, seen: "yes" }),
      ...handlers,
    },
  },
});
const notes = [manifest("Resource", "n", { type: "note", config: { text: "a" } })];

test("a live twin finds an answer that differs between processes", async () => {
  let started = 0;
  const source = defineProvider(() => {
    const seen = String(started++ % 2);
    return note({ read: ({ state }) => ({ ...state, seen }) });
  });
  expect((await checkStack({ manifests: notes, providers: { p: source } })).ok).toBe(true);
  const report = await checkStack({ manifests: notes, providers: { p: { source, shadow: "live" } } });
  expect(rules(report)).toEqual(["shadow-mismatch note.n"]);
});

test("a candidate build is held to the release's state, and applies nothing", async () => {
  const source = defineProvider(note({}));
  const create = () => expect.unreachable();
  const check = (handlers) =>
    checkStack({
      manifests: notes,
      providers: { p: { source, shadow: defineProvider(note({ create, ...handlers })) } },
    });
  expect(await check({})).toMatchObject({ ok: true, twin: "candidate" });
  expect(rules(await check({ read: ({ state }) => ({ ...state, text: "A" }) }))).toEqual(["upgrade-diff note.n"]);
});
