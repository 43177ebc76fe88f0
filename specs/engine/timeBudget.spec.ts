import { beforeEach, describe, expect, test, vi } from "vitest";
import { checkDynamicProvider, formatReport } from "tfshadow";
import fc from "fast-check";
import { ProviderFailure } from "../../src/provider/ProviderFailure.ts";
import { formatHtml } from "../../src/report/html/formatHtml.ts";
import { checkWith, SPACE, within, world } from "../generate/parentsSupport.ts";
import { build, checked, refuse } from "../verdict/support.ts";
import { checkBackend, errorsOf, made, never, reportOf, rulesOf, schema } from "./schedulingSupport.ts";
import { taking, text, thing, useOwnClock, wait } from "./schedulingSupport.ts";

// The product's own pauses go by the test's clock too.
vi.mock("node:timers/promises", async (original) => ({
  ...(await original()),
  setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
}));
beforeEach(useOwnClock);

const wrong = (request) => ({ ...made(request), a: "other" });
/** Types that have work for as long as the budget lasts. */
const busy = (names) => Object.fromEntries([...names].map((type) => [type, taking(50)]));

describe("a call that is ended", () => {
  test.for([1, 4])("is no finding, and at concurrency %i keeps no type from its turn", async (concurrency, context) => {
    const types = { a: thing({ create: never }), ...busy("bc") };
    const report = await checkBackend(context, types, { timeBudget: 4, runs: 3, concurrency });
    expect([errorsOf(report), report.status]).toEqual([[], 2]);
    expect(report.resources.map(({ creates }) => creates > 0)).toEqual([false, true, true]);
    expect(report.leaks[0]).toMatchObject({ resource: "a", outOfTime: true });
    expect(formatReport(report)).toContain(report.leaks[0].object);
  });

  test("has what it made destroyed", async (context) => {
    const store = new Map();
    const a = thing({
      create: (request) => (store.set(request.planned.name, made(request)), never()),
      read: ({ state }) => store.get(state.id) ?? null,
      delete: ({ state }) => store.delete(state.id),
    });
    const report = await checkBackend(context, { a }, { timeBudget: 1 });
    expect([report.findings, report.leaks, store.size]).toEqual([[], [], 0]);
  });

  test("has what it made in a parent destroyed, once a later create shows the form of its ID", async (context) => {
    let creates = 0;
    const create = ({ planned }) => {
      const object = { ...planned, id: `${planned.space}/${planned.name}` };
      backend.store.set(`x_queue/${object.id}`, object);
      return creates++ === 0 ? never() : object;
    };
    const backend = world({ x_queue: { ...within("queue"), hooks: { create } }, x_space: SPACE });
    const example =
      'resource "x_space" "s" {\nname = "s"\nkind = "queue"\n}\nresource "x_queue" "a" {\nspace = x_space.s.name\nname = "a"\n}';
    const options = { resources: ["x_*"], runs: 2, timeBudget: 10 };
    const report = await checkWith(context, backend, "x_queue", { x_queue: example }, options);
    expect([report.leaks, [...backend.store.keys()]]).toEqual([[], []]);
  });

  test.for(["create", "read"])("in a %s does not use up the only sequence of its type", async (hook) => {
    let calls = 0;
    const answer = (request) => request.state ?? made(request);
    const a = thing({ [hook]: (request) => (calls++ === 0 ? never() : answer(request)) });
    const report = await checked({ provider: build({ a, b: thing() }), timeBudget: 10, runs: 1 });
    expect([report.findings, report.status, reportOf(report, "a").sequences]).toEqual([[], 0, 1]);
    expect(reportOf(report, "a").notes.join()).toContain("held up other types");
  });

  test("leaves a type unchecked whose other sequences were all refused", async () => {
    let creates = 0;
    const a = thing({ create: (request) => (creates++ === 0 ? refuse("no") : made(request)), read: never });
    const report = await checked({ provider: build({ a }), timeBudget: 2 });
    expect([report.findings, report.status]).toEqual([[], 2]);
  });

  test("while it asks whose an object is does not end the later sequences", async (context) => {
    let reads = 0;
    const store = new Set();
    const a = thing({
      create: (request) => (store.add(request.planned.name), made(request)),
      read: ({ state }) => (reads++ === 0 ? never() : store.has(state.id) ? state : null),
    });
    const report = await checkBackend(context, { a, b: thing() }, { timeBudget: 10, runs: 5, disposable: false });
    expect(reportOf(report, "a")).toMatchObject({ sequences: 5, missing: [] });
  });

  test("is no crash of the other sequences in its process", async () => {
    let creates = 0;
    const create = (request) => wait(10 + (creates++ % 7)).then(() => made(request));
    const inner = build({ a: thing({ create, read: ({ state }) => (creates > 50 ? never() : state) }) });
    // Like a plugin's, the calls in flight die with their instance.
    const start = async (options) => {
      const instance = await inner.start(options);
      let reject;
      const dead = new Promise((_, fail) => (reject = fail));
      dead.catch(() => {});
      const close = () => (reject(new ProviderFailure("crash", "the process was killed")), instance.close());
      return { ...instance, close, refresh: (request) => Promise.race([instance.refresh(request), dead]) };
    };
    const report = await checked({ provider: { ...inner, kind: "plugin", start }, timeBudget: 4, runs: 100_000 });
    expect([report.findings, report.status]).toEqual([[], 0]);
  });
});

describe("a slow delete", () => {
  test("keeps no other type from confirming its fault", async (context) => {
    let resolve;
    const stuck = new Promise((end) => (resolve = end));
    const types = { a: thing({ delete: () => stuck }), b: thing({ create: wrong }) };
    const onProgress = ({ findings }) => findings > 0 && resolve();
    const report = await checkBackend(context, types, { concurrency: 4, runs: 1, timeBudget: 6, onProgress });
    expect(errorsOf(report).map(({ resource, unconfirmed }) => [resource, unconfirmed])).toEqual([["b", undefined]]);
  });

  test("of a singleton has nothing beside it", async (context) => {
    let [current, deletes, overlaps] = [null, 0, 0];
    const write = ({ planned }) => ((overlaps += deletes), (current = { ...planned, id: "the" }));
    const settings = {
      schema: { attributes: { id: schema.attributes.id, a: text } },
      create: write,
      update: write,
      read: () => current,
      delete: () => (deletes++, wait(3000).then(() => (deletes--, (current = null)))),
    };
    const slowly = (hook) => (request) => wait(300).then(() => hook(request));
    const types = { a_settings: settings, b_settings: { ...settings, read: slowly(settings.read) } };
    const idle = Object.fromEntries([..."cdefghijklmnopqrstuvwxyz"].map((type) => [type, taking(500)]));
    const report = await checkBackend(context, { ...types, ...idle }, { concurrency: 4, timeBudget: 40 });
    expect([report.findings, overlaps]).toEqual([[], 0]);
  });

  test("lets its sequence go on only once no other runs alone", async (context) => {
    let [isAlone, others] = [false, 0];
    const a = thing({ delete: () => wait(3000), create: (request) => ((others += isAlone), made(request)) });
    const b = thing({
      create: (request) => ((isAlone = true), wait(1500).then(() => made(request))),
      delete: () => (isAlone = false),
    });
    const apply = (name) => ({ op: "apply", config: { name } });
    const cases = [
      { format: 1, resource: "a", steps: [apply("{{unique}}a"), { op: "destroy" }, apply("{{unique}}a")] },
      { format: 1, resource: "b", steps: [apply("literal")] },
      ...[..."cdefghijklmnopqrstuvwxyz"].map((resource) => ({ format: 1, resource, steps: [apply("{{unique}}")] })),
    ];
    const types = { a, b, ...busy("cdefghijklmnopqrstuvwxyz") };
    const report = await checkBackend(context, types, { cases, concurrency: 4, timeBudget: 40 });
    expect([others, report.status]).toEqual([0, 0]);
  });
});

describe("when the time is up", () => {
  test("a type that it did not reach is called so in every view, and leaves the check incomplete", async () => {
    const report = await checked({ provider: build({ a: thing({ create: never }), b: thing() }), timeBudget: 0.2 });
    expect([report.findings, report.status, reportOf(report, "b").notReached]).toEqual([[], 2, true]);
    expect(report.incomplete).toContain("b: Not reached: the time budget ran out.");
    expect(formatReport(report)).toContain("b: not reached");
    expect(formatHtml(report)).toContain(" not reached<");
  });

  test("a fault whose confirmation does not end is reported unconfirmed", async () => {
    let creates = 0;
    const create = (request) => (creates++ > 0 ? never() : wrong(request));
    const report = await checked({ provider: build({ a: thing({ create }) }), timeBudget: 2 });
    expect(report.findings).toMatchObject([{ rule: "inconsistent-result", severity: "error", unconfirmed: true }]);
  });

  test("a candidate's fault that could not be put to the release does not pass", async () => {
    let [isShown, updates] = [false, 0];
    const release = thing({ create: (request) => (isShown ? never() : made(request)) });
    const update = ({ planned }) => (++updates < 3 ? planned : ((isShown = true), { ...planned, a: "other" }));
    const shadow = build({ a: thing({ update }) });
    const report = await checked({ provider: build({ a: release }), shadow, timeBudget: 2 });
    expect([isShown, report.status === 0], formatReport(report)).toEqual([true, false]);
  });

  test("a dynamic provider that was only refused so far is not never-created", async () => {
    const provider = { create: () => wait(600).then(() => Promise.reject(new Error("no"))) };
    const report = await checkDynamicProvider({ provider, inputs: fc.record({ a: fc.nat() }), timeBudget: 2, seed: 1 });
    expect([rulesOf(report), report.incomplete.length]).toEqual([[], 1]);
  });

  test.for([
    ["a reread", { rereads: 10 }, { read: ({ state }) => ({ ...state, a: "stale" }) }],
    ["the rate", { rate: 0.1 }, {}],
  ])("no pause for %s goes on", async ([, options, hooks]) => {
    const report = await checked({ provider: build({ a: thing(hooks) }), timeBudget: 7, ...options });
    expect(report.seconds).toBeLessThan(7.7);
  });
});

test("the time that a type leaves goes to one that comes before it", async () => {
  const hopeless = Object.fromEntries([..."bcdefghij"].map((type) => [type, thing({ create: () => refuse("no") })]));
  const report = await checked({ provider: build({ a: taking(100), ...hopeless }), timeBudget: 4, runs: 1000 });
  const { creates, missing, notes } = reportOf(report, "a");
  // An equal part would have been enough for four.
  expect([creates > 20, missing, notes.at(-1)]).toEqual([true, [], "Ended early: the time budget ran out."]);
});
