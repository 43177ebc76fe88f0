import { describe, expect, test } from "vitest";
import { formatReport } from "tfshadow";
import { formatHtml } from "../../src/report/html/formatHtml.ts";
import { project } from "../support/run.ts";
import { build, checked, refuse } from "../verdict/support.ts";

const text = { type: "string", optional: true };
const schema = {
  attributes: {
    id: { type: "string", computed: true, stable: true },
    name: { type: "string", required: true },
    a: text,
    b: text,
  },
};
const made = ({ planned }) => ({ ...planned, id: planned.name });
const thing = (hooks = {}) => ({ schema, create: made, update: ({ planned }) => planned, ...hooks });
const never = () => new Promise(() => {});
const errorsOf = (report) => report.findings.filter(({ severity }) => severity === "error");
const rulesOf = (report) => errorsOf(report).map(({ rule, resource }) => `${rule} ${resource}`);
const reportOf = (report, type) => report.resources.find((one) => one.type === type);

/** A type whose creates are written to a log, and which refuses its first ones with these answers. */
function logged(log, type, answers = [], create = made) {
  const left = [...answers];
  return thing({ create: (request) => (log.push(type), left.length > 0 ? refuse(left.shift()) : create(request)) });
}

/** Checks types that keep their objects in a backend. Gives the report, and the names of what is left there. */
async function onBackend(context, types, options, rest = {}) {
  const store = new Map();
  const stored = ({ create, ...hooks }) => ({
    ...hooks,
    create: (request) => create(request, () => store.set(request.planned.name, made(request))),
    update: ({ planned }) => (store.set(planned.id, planned), planned),
    read: ({ state }) => store.get(state.id) ?? null,
    delete: ({ state }) => store.delete(state.id),
  });
  const resources = Object.fromEntries(Object.entries(types).map(([type, one]) => [type, stored(one)]));
  const provider = build(resources, { config: { attributes: { endpoint: text } }, ...rest });
  const report = await checked({ provider, resources: ["*"], disposable: true, ledger: project(context), ...options });
  return { report, left: [...store.keys()] };
}
const kept = thing({ create: (request, keep) => (keep(), made(request)) });

describe("the first round", () => {
  test("takes each type to its first create before a fault is confirmed or a second sequence runs", async () => {
    const log = [];
    const wrong = (request) => ({ ...made(request), a: "other" });
    const provider = build({
      a: logged(log, "a", [], wrong),
      b: logged(log, "b", ["no quota", "no zone"]),
      c: logged(log, "c"),
    });
    const report = await checked({ provider, runs: 10 });
    expect(log.slice(0, 6).join("")).toBe("abbbca");
    expect(rulesOf(report)).toContain("inconsistent-result a");
  });

  test("has one try under way at a time, and starts no process for each", async () => {
    const answers = ["alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta"];
    const starts = [];
    let started = 0;
    const create = (request) => (answers.length > 0 ? (starts.push(started), refuse(answers.pop())) : made(request));
    await checked({
      provider: build({ a: thing({ create }) }, { configure: () => void started++ }),
      runs: 12,
      concurrency: 4,
    });
    expect([starts.length, new Set(starts.slice(1)).size]).toEqual([8, 1]);
  });

  test("changes nothing that a seed finds for a type, whichever others are beside it", async () => {
    const picky = thing({
      create: (request) => (request.planned.a === null ? refuse("a is required") : made(request)),
      update: ({ planned, prior }) => ({ ...planned, b: prior.b }),
    });
    const provider = build({ a: thing(), b: picky, c: thing() });
    const outcome = async (options) => {
      const report = await checked({ provider, runs: 25, ...options });
      return [reportOf(report, "b"), report.findings];
    };
    const alone = await outcome({ resources: ["b"] });
    expect(alone[1]).not.toEqual([]);
    expect([await outcome({ concurrency: 4 }), await outcome({ timeBudget: 3600 })]).toEqual([alone, alone]);
  });
});

describe("a type that is never created", () => {
  test("ends when its refusals differ only in what they repeat of the request", async () => {
    let requests = 0;
    const create = ({ planned }) =>
      refuse(`PUT /v1/${planned.name}: 404, request ${requests++}: no route for "${planned.a ?? ""}"`);
    const report = await checked({ provider: build({ a: thing({ create }) }), runs: 100 });
    expect(report.resources[0].sequences).toBe(13);
    expect(rulesOf(report)).toEqual(["never-created a"]);
    expect(formatReport(report)).toContain("Ended early: 12 tries in a row got no answer that an earlier one had not");
  });

  test("goes on while they are new", async () => {
    const answers = [..."cdefghijklmnopqrstuvwxyz"].map((letter) => `Error making request.\nmissing "field_${letter}"`);
    const report = await checked({ provider: build({ a: logged([], "a", answers) }), runs: 30 });
    expect([report.status, report.resources[0].refused]).toEqual([0, answers.length]);
  });

  test("is not sent its crash again and again", async () => {
    const log = [];
    const provider = build({ a: logged(log, "a", [], () => null.id) });
    expect(rulesOf(await checked({ provider, runs: 200 }))).toContain("crash a");
    expect(log.length).toBeLessThan(25);
  });

  test("goes on past a crash that one attribute of its example brings on", async () => {
    const create = (request) => (request.planned.a === null ? made(request) : null.id);
    const types = { a: { examples: [{ name: "x", a: "y" }] } };
    const report = await checked({ provider: build({ a: thing({ create }) }), types, runs: 30 });
    expect([rulesOf(report), report.incomplete, report.resources[0].sequences]).toEqual([["crash a"], [], 30]);
  });
});

test("a crash in a block that many others hold is not sent for each of them", async () => {
  const probe = { nesting: "single", attributes: { header: text } };
  const blocks = Object.fromEntries([..."cdefghijklmnopqrstuvwxyz"].map((name) => [name, probe]));
  const crashes = new Set();
  const apply = (request) => {
    const at = Object.keys(blocks).find((name) => request.planned[name]?.header === "");
    return at ? (crashes.add(at), null.id) : { ...request.planned, id: request.prior?.id ?? "1" };
  };
  const a = { schema: { ...schema, blocks }, create: apply, update: apply };
  const report = await checked({ provider: build({ a }), runs: 200 });
  expect([new Set(rulesOf(report)), report.resources[0].sequences]).toEqual([new Set(["crash a"]), 200]);
  expect(crashes.size).toBeLessThan(8);
});

describe("under a time budget", () => {
  test("a delete that does not end keeps no other type from confirming its fault", async (context) => {
    let release;
    const stuck = new Promise((resolve) => (release = resolve));
    const wrong = thing({ create: (request) => ({ ...made(request), a: "other" }) });
    const provider = build(
      { a: thing({ delete: () => stuck }), b: wrong },
      { config: { attributes: { endpoint: text } } },
    );
    const onProgress = ({ findings }) => findings > 0 && release();
    const options = { resources: ["*"], disposable: true, ledger: project(context), concurrency: 4, runs: 1 };
    const report = await checked({ provider, ...options, timeBudget: 6, onProgress });
    expect(errorsOf(report).map(({ resource, unconfirmed }) => [resource, unconfirmed])).toEqual([["b", undefined]]);
  });

  test.for([1, 4])(
    "a create that never answers is no finding, and at concurrency %i keeps no type from its turn",
    async (concurrency, context) => {
      const slow = thing({ create: never });
      const { report } = await onBackend(
        context,
        { a: slow, b: kept, c: kept },
        { timeBudget: 4, runs: 3, concurrency },
      );
      expect([errorsOf(report), report.status]).toEqual([[], 2]);
      expect(report.resources.map(({ creates }) => creates > 0)).toEqual([false, true, true]);
      expect(report.leaks[0]).toMatchObject({ resource: "a", outOfTime: true });
      expect(formatReport(report)).toContain(report.leaks[0].object);
    },
  );

  test("what such a create has made is destroyed", async (context) => {
    const slow = thing({ create: (_, keep) => (keep(), never()) });
    const { report, left } = await onBackend(context, { a: slow }, { timeBudget: 1 });
    expect([report.findings, report.leaks, left]).toEqual([[], [], []]);
  });

  test("a type that time did not reach is called so in every view, and leaves the check incomplete", async () => {
    const report = await checked({ provider: build({ a: thing({ create: never }), b: thing() }), timeBudget: 0.2 });
    expect([report.findings, report.status, reportOf(report, "b").notReached]).toEqual([[], 2, true]);
    expect(report.incomplete).toContain("b: Not reached: the time budget ran out.");
    expect(formatReport(report)).toContain("b: not reached");
    expect(formatHtml(report)).toContain(" not reached<");
  });

  test("a fault whose confirmation does not end is reported unconfirmed", async () => {
    let creates = 0;
    const create = (request) => (creates++ > 0 ? never() : { ...made(request), a: "other" });
    const report = await checked({ provider: build({ a: thing({ create }) }), timeBudget: 2 });
    expect(report.findings).toMatchObject([{ rule: "inconsistent-result", severity: "error", unconfirmed: true }]);
  });

  test("the time that a type leaves goes to one that comes before it", async () => {
    const log = [];
    const hopeless = () => thing({ create: () => refuse("no") });
    const others = Object.fromEntries([..."bcdefghij"].map((type) => [type, hopeless()]));
    const provider = build({
      a: thing({ create: (request) => (log.push(performance.now()), made(request)) }),
      ...others,
    });
    const report = await checked({ provider, timeBudget: 4, runs: 1_000_000 });
    expect(log.at(-1) - log[0]).toBeGreaterThan(1000);
    expect(reportOf(report, "a")).toMatchObject({
      missing: [],
      notes: expect.arrayContaining(["Ended early: the time budget ran out."]),
    });
  });
});
