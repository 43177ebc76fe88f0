import { setTimeout as sleep } from "node:timers/promises";
import { checkProvider, checkStack, defineProvider } from "tfshadow";
import { expect, test } from "vitest";
import { directory, ref, rules, thing, world } from "../stack/support.ts";

const manifests = [thing("a"), thing("b", { parent: ref("thing.a.id"), note: "n" })];
const configuration = {
  "thing.a": { config: { name: "a" } },
  "thing.b": { config: { name: "b", parent: ref("thing.a.id"), note: "n" } },
};
const caseOf = (...steps) => ({ format: 2, configuration, focus: "thing.b", steps: [{ op: "apply" }, ...steps] });
const found = ({ findings }) => findings.map(({ rule, address, path }) => `${rule} ${address} ${path}`.trim());
/** Its import leaves the note out, and its read keeps it out. */
const lossyImport = (objects) => ({
  import: ({ id }) => ({ id, name: "imported" }),
  read: ({ state }) =>
    objects.has(state.id) ? { ...objects.get(state.id), ...(state.name === "imported" && { note: null }) } : null,
});

test("an import of a child is planned with the values of its parent", async () => {
  const types = { thing: { importId: "{id}" } };
  const sound = world(() => ({ import: ({ id }) => ({ id }) }));
  expect(found(await checkProvider({ provider: sound.provider, types, cases: [caseOf({ op: "import" })] }))).toEqual(
    [],
  );
  const report = await checkProvider({
    provider: world(lossyImport).provider,
    types,
    cases: [caseOf({ op: "import" })],
  });
  expect(found(report)).toEqual(["import-diff thing.b note"]);
});

test("a stack's generated sequences import, and count what they exercise", async () => {
  const { providers, objects } = world(lossyImport);
  const report = await checkStack({ manifests, providers, runs: 30, seed: 1, types: { thing: { importId: "{id}" } } });
  expect(report.findings.map(({ rule, path }) => `${rule} ${path}`)).toEqual(["import-diff note"]);
  expect(report.resources[0].coverage.attributes.size.set).toBeGreaterThan(0);
  expect(objects.size).toBe(0);
});

test("a drift of a child must be noticed, and is then undone", async () => {
  const check = ({ provider, objects }) => {
    const drift = { edit: ({ state }) => void (objects.get(state.id).note = "edited") };
    return checkProvider({ provider, types: { thing: { drift } }, cases: [caseOf({ op: "drift", hook: "edit" })] });
  };
  const sound = world();
  expect(found(await check(sound))).toEqual([]);
  expect(sound.log.join()).toBe("create a,create b,update b,delete b,delete a");
  expect(found(await check(world(() => ({ read: ({ state }) => state }))))).toEqual(["drift-missed thing.b"]);
});

test("invariants see every node of a stack", async () => {
  const invariants = { orphan: ({ state }) => state.parent === null };
  expect(
    rules(await checkStack({ manifests, providers: world().providers, types: { thing: { invariants } } })),
  ).toEqual(["invariant thing.b"]);
});

test("a stack on a backend that lags is read again", async () => {
  const lagging = () => {
    const reads = new Map();
    return world((objects) => ({
      read({ state }) {
        reads.set(state.id, (reads.get(state.id) ?? 0) + 1);
        return objects.has(state.id)
          ? { ...objects.get(state.id), ...(reads.get(state.id) === 1 && { size: 9 }) }
          : null;
      },
    }));
  };
  expect((await checkStack({ manifests, providers: lagging().providers })).ok).toBe(false);
  const report = await checkStack({ manifests, providers: lagging().providers, rereads: 1 });
  expect(report).toMatchObject({ findings: [], resources: [{ rereads: 2 }] });
});

test("after a handover the candidate drives every node", async () => {
  const release = world();
  const calls = [];
  const candidate = (update) =>
    world(() => ({
      read: ({ state }) => release.objects.get(state.id) ?? null,
      update,
      delete: ({ state }) => (calls.push(`delete ${state.name}`), release.objects.delete(state.id)),
    })).provider;
  const cases = [caseOf({ op: "handover" }, { op: "apply", config: { "thing.b": { note: "m" } } })];
  const sound = candidate(({ prior, config }) =>
    release.objects.set(prior.id, { ...config, id: prior.id }).get(prior.id),
  );
  expect(found(await checkProvider({ provider: release.provider, shadow: sound, cases }))).toEqual([]);
  expect(calls).toEqual(["delete b", "delete a"]);
  const report = await checkProvider({ provider: release.provider, shadow: candidate(({ prior }) => prior), cases });
  expect(found(report)).toEqual(["inconsistent-result thing.b note"]);
  expect(release.objects.size).toBe(0);
});

test.for([
  ["{{unique}}a", 3],
  ["a", 1],
])("with a backend, a stack whose root is named %s has %i sequences at once", async ([name, expected]) => {
  let [running, most] = [0, 0];
  const source = defineProvider({
    config: { attributes: { url: { type: "string", optional: true } } },
    resources: {
      box: {
        schema: {
          attributes: { name: { type: "string", optional: true }, within: { type: "string", optional: true } },
        },
        create: async ({ config }) => ((most = Math.max(most, ++running)), await sleep(20), running--, config),
      },
    },
  });
  const box = (label, config) => ({ ...thing(label), spec: { type: "box", config } });
  const boxes = [box("root", { name }), box("child", { within: ref("box.root.name") })];
  const cases = [{ format: 1, steps: [{}] }];
  const report = await checkStack({
    manifests: boxes,
    providers: { p: source },
    cases,
    runs: 9,
    concurrency: 3,
    ledger: directory(),
  });
  expect(report).toMatchObject({ ok: true, sequences: 9 });
  expect(most).toBe(expected);
});

test("a diff that a changed parent explains is a finding only if a second apply leaves it", async () => {
  const steps = [{ op: "apply", nodes: { "thing.a": { config: { name: "a", size: 2 } } } }];
  const spoiling = (isLasting) =>
    world((objects) => ({
      update({ prior, config }) {
        for (const one of objects.values()) if (one.parent === prior.id) one.note = "spoilt";
        objects.set(prior.id, { ...config, id: prior.id, ...(isLasting && config.parent && { note: "spoilt" }) });
        return { ...config, id: prior.id };
      },
    })).provider;
  expect(found(await checkProvider({ provider: spoiling(false), cases: [caseOf(...steps)] }))).toEqual([]);
  expect(found(await checkProvider({ provider: spoiling(true), cases: [caseOf(...steps)] }))).toEqual([
    "perpetual-diff thing.b note",
  ]);
});

test("a stack's finding has a case that runs by itself, with only the nodes that it needs", async () => {
  const { provider, providers } = world(() => ({
    plan: ({ planned }) => ({ planned: planned.parent ? { ...planned, note: "other" } : planned }),
  }));
  const { findings } = await checkStack({ manifests: [thing("z"), ...manifests], providers });
  expect(Object.keys(findings[0].case.configuration)).toEqual(["thing.a", "thing.b"]);
  expect(found(await checkProvider({ provider, cases: [findings[0].case] }))).toEqual(["invalid-plan thing.b note"]);
});
