import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { checkDynamicProvider, formatReport, sweep } from "tfshadow";
import { queueInputs, queueProvider } from "../../fixtures/pulumi/queueProvider.ts";
import { ROOT } from "../support/binaries.ts";
import { errorsOf, project, userProject, vitest } from "../support/run.ts";

/** Checks the queue provider with some methods replaced, and that nothing is left in its backend. */
async function check(change = (_correct, _queues) => ({}), { leaks = false, fresh = false, ...options } = {}) {
  const queues = new Map();
  const make = () => ({ ...queueProvider(queues), ...change(queueProvider(queues), queues) });
  const report = await checkDynamicProvider({
    provider: fresh ? make : make(),
    inputs: queueInputs,
    seed: 1,
    runs: 40,
    ledger: project({ onTestFinished }),
    ...options,
  });
  if (!leaks) expect([...queues.keys()]).toEqual([]);
  return report;
}

const found = (report) => report.findings.map(({ severity, rule, path }) => `${severity} ${rule} ${path}`.trim());
const base = { name: "a", retention: 1, fifo: false, tags: {} };
const caseOf = (...steps) => ({
  format: 1,
  resource: "dynamic",
  steps: steps.map((step) => (typeof step === "string" ? { op: step } : { op: "apply", config: step })),
});
const blindTo = (key) => (correct) => ({
  diff: (id, olds, news) => correct.diff(id, olds, { ...news, [key]: olds[key] }),
});

describe("no finding for", () => {
  test.for([1, 2])("a correct provider, with seed %i", async (seed) => {
    const report = await check(undefined, { seed, fresh: true, remote: true, runs: 100, unknowns: ["description"] });
    expect(report).toMatchObject({ ok: true, findings: [], twin: "live", resources: [{ sequences: 100, refused: 0 }] });
    const { attributes } = report.resources[0].coverage;
    expect(Object.keys(attributes.description)).toEqual(["set", "change", "unset", "unknown"]);
    expect(Object.values(attributes).flatMap(Object.values)).not.toContain(0);
  });

  test("a class with no diff, whose check edits its new inputs and names the object at random", async () => {
    class Provider {
      #objects = new Map();
      async check(olds, news) {
        news.name ??= olds.name ?? `auto-${Math.random()}`;
        return {};
      }
      async create(inputs) {
        this.#objects.set(inputs.name, inputs.size);
        return { id: inputs.name, outs: { ...inputs, etag: Math.random() } };
      }
      update = async (_id, _olds, news) => ({ outs: { ...news, etag: Math.random(), updated: true } });
    }
    const report = await checkDynamicProvider({
      provider: () => new Provider(),
      inputs: fc.record({ size: fc.nat() }),
      seed: 1,
    });
    expect(report).toMatchObject({ findings: [], resources: [{ masked: ["name"] }] });
  });

  test("any JSON as input, which arrives as it was made", async () => {
    const odd = { constructor: { a: 1 }, toString: "x", $ref: "#/a", $unknown: 1, text: "e\u0301" };
    const create = vi.fn(async (inputs) => ({ id: "1", outs: inputs }));
    const provider = { create, update: async (_id, _olds, news) => ({ outs: news }) };
    const inputs = fc.record({
      odd: fc.constant(odd),
      json: fc.jsonValue({ maxDepth: 2 }),
      gone: fc.constant(undefined),
    });
    expect((await checkDynamicProvider({ provider, inputs, seed: 1, runs: 40 })).findings).toEqual([]);
    expect(JSON.stringify(create.mock.calls[0][0].odd)).toBe(JSON.stringify(odd));
    expect(Object.keys(create.mock.calls[0][0])).toEqual(["odd", "json", "__provider"]);
  });

  test("inputs outside the arbitrary, since none is sent", async () => {
    const inputs = fc.record({ min: fc.nat(50), max: fc.nat(50) }).filter(({ min, max }) => min < max);
    const seen = [];
    const provider = { create: async (news) => (seen.push(news), { id: "1", outs: news }) };
    await checkDynamicProvider({ provider, inputs, seed: 1 });
    expect(seen.length).toBeGreaterThan(100);
    expect(seen.filter(({ min, max }) => min >= max)).toEqual([]);
  });
});

describe("a planted fault is caught:", () => {
  test.for(["retention", "fifo", "description", "tags"])("a diff that misses %s", async (key) => {
    const report = await check(blindTo(key));
    expect(errorsOf(report)).toEqual([`pulumi-missed-change ${key}`]);
    const [finding] = report.findings;
    expect(finding.case.steps).toHaveLength(2);
    const again = await check(blindTo(key), { cases: [JSON.parse(JSON.stringify(finding.case))], runs: 1 });
    expect(errorsOf(again)).toEqual(errorsOf(report));
    expect((await check(undefined, { cases: [finding.case], runs: 1 })).ok).toBe(true);
  });

  const without = (key) => (result) => (delete result.outs[key], result);
  const rewrite = (method, edit) => (correct) => ({
    [method]: async (...given) => edit(await correct[method](...given), ...given),
  });
  test.for([
    ["an update that drops outputs", rewrite("update", without("url")), "error pulumi-dropped-output url"],
    [
      "an update that drops a volatile output",
      rewrite("update", without("createdAt")),
      "error pulumi-dropped-output createdAt",
    ],
    ["an update that returns nothing", rewrite("update", () => undefined), "error pulumi-dropped-output name"],
    ["no update", () => ({ update: undefined }), "error pulumi-dropped-output name"],
    [
      "an update that returns the old outputs",
      () => ({ diff: undefined, read: undefined, update: async (_id, olds) => ({ outs: olds }) }),
      "error pulumi-stale-output retention",
    ],
    [
      "an update that does not reach the backend",
      () => ({ update: async (_id, olds, news) => ({ outs: { ...olds, description: "", ...news } }), diff: undefined }),
      "error pulumi-drift retention",
    ],
    [
      "a diff that only looks at the new keys",
      (correct) => ({ diff: (id, olds, news) => correct.diff(id, olds, { description: olds.description, ...news }) }),
      "error pulumi-missed-change description",
    ],
    [
      "a diff that compares objects by identity",
      () => ({ diff: async (_id, olds, news) => ({ changes: olds.tags !== news.tags }) }),
      "error perpetual-diff",
    ],
    [
      "a read that changes a type",
      rewrite("read", ({ id, props }) => ({ id, props: { ...props, retention: `${props.retention}` } })),
      "error perpetual-diff retention",
    ],
    ["a read without an ID", rewrite("read", ({ props }) => ({ props })), "error pulumi-lost-object"],
    [
      "a replacement that deletes itself",
      (correct, queues) => ({
        create: (inputs) => (queues.delete(inputs.name), correct.create(inputs)),
        diff: async (...given) => ({ ...(await correct.diff(...given)), deleteBeforeReplace: false }),
      }),
      "error pulumi-lost-object",
    ],
    [
      "an undefined output",
      rewrite("create", ({ id, outs }) => ({ id, outs: { ...outs, description: outs.description } })),
      "error pulumi-invalid-result description",
    ],
    ["a check that returns nothing", () => ({ check: async () => {} }), "error pulumi-invalid-result"],
    ["a mistake in code", rewrite("diff", (diff, _id, olds) => (olds.description.length, diff)), "error crash"],
    ["a read that throws", () => ({ read: () => Promise.reject(new Error("403")) }), "error provider-error"],
    ["a create that always fails", () => ({ create: () => Promise.reject(new Error("403")) }), "error never-created"],
  ])("%s", async ([, change, expected]) => {
    expect(found(await check(change, { leaks: expected.includes("stale") || expected.includes("drift") }))).toContain(
      expected,
    );
  });

  test("a mutated argument, as a warning", async () => {
    const report = await check(rewrite("update", (result, _id, olds) => ((olds.tags.touched = "yes"), result)));
    expect(report).toMatchObject({
      ok: true,
      findings: [{ rule: "argument-mutation", severity: "warning", cause: "update olds" }],
    });
    expect(report.findings[0].details[0]).toMatchObject({ path: "tags.touched", actual: '"yes"' });
  });

  test("a diff that ignores order, as a warning", async () => {
    const provider = {
      create: async (inputs) => ({ id: "1", outs: inputs }),
      update: async (_id, _olds, news) => ({ outs: news }),
      diff: async (_id, olds, news) => ({ changes: `${olds.ports.toSorted()}` !== `${news.ports.toSorted()}` }),
    };
    const cases = [caseOf({ ports: [1, 2] }, { ports: [2, 1] })];
    expect(found(await checkDynamicProvider({ provider, inputs: fc.constant({}), cases }))).toEqual([
      "warning pulumi-missed-change ports",
    ]);
  });

  test.for([
    ["a derived output", ({ text }) => ({ length: text.length }), "error pulumi-missed-change text"],
    ["no output", () => ({}), "warning pulumi-ignored-input text"],
  ])("a diff that misses an input that shows in %s", async ([, outputs, expected]) => {
    const provider = {
      create: async (inputs) => ({ id: "1", outs: outputs(inputs) }),
      diff: async () => ({ changes: false }),
    };
    const cases = [caseOf({ text: "a" }, { text: "bb" }, { text: "a" })];
    expect(found(await checkDynamicProvider({ provider, inputs: fc.constant({}), cases }))).toEqual([expected]);
  });

  test("an answer that depends on what the instance remembers", async () => {
    const remembering = (correct) => {
      const made = new Set();
      return {
        create: (inputs) => (made.add(inputs.name), correct.create(inputs)),
        read: async (id) => (made.has(id) ? correct.read(id) : {}),
      };
    };
    expect(errorsOf(await check(remembering, { fresh: true })).join()).toContain("shadow-mismatch");
    expect((await check(remembering)).notChecked.join()).toContain("give the provider as a function");
  });

  test("a check that cannot take an unknown input", async () => {
    const strict = () => ({
      check: async (_olds, { retention }) => ({
        failures: retention > 0 ? [] : [{ property: "retention", reason: "no" }],
      }),
      create: async (inputs) => ({ id: "1", outs: inputs }),
      read: undefined,
      delete: undefined,
      update: async (_id, _olds, news) => ({ outs: news }),
    });
    expect(errorsOf(await check(strict, { unknowns: ["retention"] }))).toEqual(["unknown-refused retention"]);
  });

  test("a delete that leaves the object", async () => {
    const report = await check(() => ({ delete: async () => {} }), {
      remote: true,
      leaks: true,
      cases: [caseOf(base)],
      runs: 1,
    });
    expect(found(report).join()).toContain("destroy-incomplete");
  });
});

test("calls come in Pulumi's order, with its arguments", async () => {
  const calls = [];
  const logged = (correct) =>
    Object.fromEntries(
      Object.keys(correct).map((method) => [
        method,
        (...given) => (
          calls.push(method === "check" && Object.keys(given[0]).length === 0 ? "check-new" : method),
          correct[method](...given)
        ),
      ]),
    );
  await check(logged, {
    cases: [caseOf(base, { ...base, name: "b" }, { ...base, name: "b", fifo: true }, "refresh")],
    runs: 1,
  });
  const again = "check diff";
  expect(calls.join(" ")).toBe(
    `check-new create ${again} check diff check-new create delete ${again} check diff check-new delete create ${again} read diff ${again} delete`,
  );
});

test("a seed gives the same findings, shrunk, and the baseline accepts them", async (context) => {
  const [first, second] = [await check(blindTo("retention")), await check(blindTo("retention"))];
  expect(second.findings).toEqual(first.findings);
  const configs = first.findings[0].case.steps.map(({ config }) => config).sort((a, b) => a.retention - b.retention);
  expect(configs).toEqual([base, { ...base, retention: 2 }]);
  const accepted = [{ rule: "pulumi-missed-change", resource: "dynamic", path: "retention", reason: "meant" }];
  const baseline = join(project(context, { "baseline.json": { format: 1, accepted } }), "baseline.json");
  expect(await check(blindTo("retention"), { baseline })).toMatchObject({ ok: true, baselined: [{ reason: "meant" }] });
});

describe("what was created is deleted", () => {
  test("after a create that fails half-way", async () => {
    const partial = (correct) => ({
      create: async (inputs) =>
        Promise.reject(Object.assign(new Error("not ready"), { id: (await correct.create(inputs)).id })),
    });
    expect((await check(partial)).resources[0].refusals[0].message).toBe("not ready");
  });

  test("after a create that answers late", async () => {
    const slow = (correct) => ({ create: async (inputs) => (await sleep(300), correct.create(inputs)) });
    const report = await check(slow, { timeout: 0.2, cases: [caseOf(base)], runs: 1, leaks: false });
    expect(found(report).join()).toContain("timeout");
  });

  test("after an interrupt", async () => {
    const controller = new AbortController();
    const report = await check(
      (correct) => ({ update: (...given) => (controller.abort(), correct.update(...given)) }),
      { signal: controller.signal },
    );
    expect(report).toMatchObject({ interrupted: true, ok: false });
  });

  test("within the limit on applies", async () => {
    const { resources } = await check(undefined, { maxApplies: 9 });
    expect(resources[0].applies).toBeLessThanOrEqual(9);
    expect(resources[0].notes).toEqual(["Ended early: the limit on applies was reached."]);
  });

  test("or else it is listed, and the run ends", async () => {
    const report = await check(() => ({ delete: () => Promise.reject(new Error("403")) }), { leaks: true });
    expect(errorsOf(report)).toContain("leak");
    expect(report.leaks.length).toBeLessThanOrEqual(6);
  });

  test("and it stays in the ledger, from which a sweep deletes it", async (context) => {
    const [queues, ledger] = [new Map(), project(context)];
    const provider = { ...queueProvider(queues), delete: () => Promise.reject(new Error("403")) };
    const { leaks } = await checkDynamicProvider({
      provider,
      inputs: queueInputs,
      cases: [caseOf({ ...base, name: "{{unique}}" })],
      ledger,
    });
    expect(leaks).toHaveLength(queues.size);
    expect(queues.size).toBeGreaterThan(0);
    expect((await sweep({ ledger })).leaks[0].reason).toContain('call sweep({ provider, name: "dynamic" })');
    expect((await sweep({ ledger, provider: queueProvider(queues), name: "other" })).destroyed).toEqual([]);
    expect((await sweep({ ledger, provider: queueProvider(queues) })).ok).toBe(true);
    expect(queues.size).toBe(0);
    expect(readdirSync(ledger)).toEqual([]);
  });
});

test("config, constant secrets and returned secrets are not shown", async () => {
  let key;
  const provider = {
    configure: async ({ config }) => void (key = config.require("apiKey")),
    create: async (inputs) => ({ id: "1", outs: { ...inputs, accessToken: "returned-secret-1", pin: 4711 } }),
    read: (_id, props) => Promise.reject(new Error(`denied for ${key} ${props.accessToken} ${props.password}`)),
  };
  const inputs = fc.record({ size: fc.nat(), password: fc.constant("given-secret-1") });
  const report = await checkDynamicProvider({
    provider,
    inputs,
    config: { apiKey: "config-secret-1" },
    secrets: ["pin"],
    seed: 1,
  });
  expect(formatReport(report)).toContain("denied for (sensitive) (sensitive) (sensitive)");
  expect(JSON.stringify(report.findings)).not.toMatch(/-secret-1|4711/);
  await expect(checkDynamicProvider({ provider, inputs })).rejects.toThrow('it requires the key "apiKey"');
});

test.for([
  [{ provider: {} }, "provider: expected an object with a create method"],
  [{ provider: class {} }, "expected a function such as () => new Provider()"],
  [{ inputs: { name: fc.string() } }, "inputs: expected a fast-check arbitrary"],
  [{ inputs: fc.nat() }, "inputs: expected objects"],
  [{ inputs: fc.record({ at: fc.date() }) }, "inputs: at is a Date"],
  [{ cases: [caseOf("import")] }, "takes apply, refresh and destroy"],
  [{ cases: [{ ...caseOf(base), resource: "queue" }] }, 'set the name option to one of "queue"'],
  [{ run: 3 }, "run: no such field"],
])("bad options are refused: %#", async ([options, message]) => {
  await expect(checkDynamicProvider({ provider: queueProvider(), inputs: queueInputs, ...options })).rejects.toThrow(
    message,
  );
});

test("the suite in the manual passes, and fails on a fault", async (context) => {
  const suite = /```ts\n([^]*?)```/.exec(readFileSync(join(ROOT, "docs/pulumi.md"), "utf8"))[1];
  const provider = readFileSync(join(ROOT, "fixtures/pulumi/queueProvider.ts"), "utf8");
  const cwd = userProject(context, {
    "good/queue.spec.ts": suite,
    "good/queueProvider.ts": provider,
    "bad/queue.spec.ts": suite,
    "bad/queueProvider.ts": provider.replace(
      '["name", "retention", "fifo", "description"',
      '["name", "fifo", "description"',
    ),
  });
  const { output } = await vitest([], { cwd, env: { TFSHADOW_SEED: "1" } });
  expect(output).toMatch(/FAIL +bad\/queue.spec.ts[^]*pulumi-missed-change +queue.retention/);
  expect(output).toContain("1 failed | 1 passed");
});
