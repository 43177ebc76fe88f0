import { readdirSync } from "node:fs";
import { join } from "node:path";
import { checkStack, formatReport, Rejection, sweep } from "tfshadow";
import { expect, test } from "vitest";
import { directory, ref, rules, thing, world } from "./support.ts";

const manifests = [
  thing("a", { password: "hunter2hunter2" }),
  thing("b", { parent: ref("thing.a.id"), size: ref("count.index") }, { count: 1, expect: { name: "b" } }),
  thing("c", { others: ref("thing.b[*].id") }),
  thing("d", {}, { dependsOn: ["thing.a"] }),
];

test("a sound provider passes generated sequences, which a seed repeats, and nothing is left", async () => {
  const [first, second] = [world(), world()];
  for (const { providers, objects } of [first, second]) {
    const report = await checkStack({ manifests, providers, runs: 60, seed: 3 });
    expect(report.findings).toEqual([]);
    expect(report.sequences).toBe(61);
    expect(objects.size).toBe(0);
  }
  expect(first.log.filter((line) => line.startsWith("update")).length).toBeGreaterThan(10);
  const verbs = ({ log }) => log.map((line) => line.split(" ")[0]);
  expect(verbs(first)).toEqual(verbs(second));
});

test("a fault that takes several instances is found and shrunk to the count", async () => {
  const { providers } = world((objects) => ({
    read: ({ state }) =>
      objects.has(state.id)
        ? { ...objects.get(state.id), ...(state.name === "b" && state.size > 0 && { size: 0 }) }
        : null,
  }));
  const report = await checkStack({ manifests, providers, runs: 30, seed: 1 });
  expect(rules(report)).toEqual(["perpetual-diff thing.b[1]"]);
  expect(report.findings[0].stack.case.steps).toEqual([{ remove: ["thing.c", "thing.d"], count: { "thing.b": 2 } }]);
  expect(formatReport(report)).toContain("A second apply does not settle it");
});

test("a fault of an update is shrunk to two steps, and its saved case shows it again", async () => {
  const { providers, objects } = world(() => ({
    update: ({ prior, config }) => ({ ...config, id: prior.id, note: prior.note }),
  }));
  const report = await checkStack({ manifests, providers, runs: 60, seed: 1 });
  const { stack } = report.findings.find(({ rule, path }) => rule === "inconsistent-result" && path === "note");
  expect(stack.case.steps).toHaveLength(2);
  expect(stack.case.steps.flatMap(({ config = {} }) => Object.values(config).flatMap(Object.keys))).toEqual(["note"]);
  expect(JSON.stringify(report)).not.toContain("hunter2");
  const file = join(directory({ "case.json": JSON.stringify(stack.case) }), "case.json");
  expect(rules(await checkStack({ manifests, providers, cases: [file] }))).toEqual([
    `inconsistent-result ${stack.address}`,
  ]);
  expect(objects.size).toBe(0);
});

test("an object that goes with the one it lives in is drift, not a fault", async () => {
  const { providers } = world((objects) => ({
    delete({ state }) {
      for (const [id, { note }] of objects) if (id === state.id || note === state.name) objects.delete(id);
    },
  }));
  const nested = [thing("a"), thing("b", { note: ref("thing.a.name") })];
  const steps = [{}, { config: { "thing.a": { parent: "elsewhere" } } }, {}];
  expect((await checkStack({ manifests: nested, providers, cases: [{ format: 1, steps }] })).findings).toEqual([]);
});

test("a change that locks what lives in an object is no fault, and is undone for teardown", async () => {
  const { providers, objects, log } = world((all) => {
    const reach = ({ parent }) => {
      if (all.get(parent)?.note === "locked") throw new Rejection("its parent is locked");
    };
    return {
      read: ({ state }) => (reach(state), all.has(state.id) ? { ...all.get(state.id) } : null),
      delete: ({ state }) => (reach(state), all.delete(state.id)),
    };
  });
  const nested = [thing("a"), thing("b", { parent: ref("thing.a.id") })];
  const steps = [{}, { config: { "thing.a": { note: "locked" } } }];
  const report = await checkStack({ manifests: nested, providers, cases: [{ format: 1, steps }] });
  expect(report.findings).toEqual([]);
  expect(report.resources[0].refused).toBe(1);
  expect(objects.size).toBe(0);
  expect(log.join()).toBe("create a,create b,update a,update a");
});

test("a case that does not fit is refused, and one that validation rejects is stale", async () => {
  const run = (step) => checkStack({ manifests, providers: world().providers, cases: [{ format: 1, steps: [step] }] });
  await expect(run({ remove: ["thing.z"] })).rejects.toThrow("case 1: steps[0]: there is no resource");
  await expect(run({ config: { "thing.a": { nmae: 1 } } })).rejects.toThrow("no such attribute");
  const { ok, resources } = await run({ config: { "thing.a": { name: "invalid" } } });
  expect(ok).toBe(true);
  expect(resources[0].staleCases).toHaveLength(1);
});

test("what cannot be destroyed is reported, and a sweep takes dependants first", async () => {
  let down = true;
  const deleted = [];
  const { provider, providers } = world(
    () => ({
      delete({ state }) {
        if (down) throw new Rejection("the backend is down");
        deleted.push(state.name);
      },
    }),
    { config: { attributes: { url: { type: "string", optional: true } } } },
  );
  const ledger = directory();
  // The dependant is the older object.
  const steps = [{ count: { "thing.a": 0 } }, {}];
  const pair = [thing("a"), thing("b", { others: ref("thing.a[*].id") })];
  const report = await checkStack({ manifests: pair, providers, ledger, cases: [{ format: 1, steps }] });
  expect(report.findings.map(({ rule }) => rule)).toEqual(["provider-error", "leak"]);
  down = false;
  expect((await sweep({ ledger, provider })).ok).toBe(true);
  expect(deleted).toEqual(["b", "a"]);
  expect(readdirSync(ledger)).toEqual([]);
});
