import { checkProvider, defineProvider, formatReport, isUnknown, Rejection, unknown } from "tfshadow";
import { describe, expect, test } from "vitest";
import { caseOf, smallSchema, storeProvider, wideSchema } from "../../fixtures/storeProvider.ts";
import { errorsOf } from "../support/run.ts";

const refuse = (message) => Promise.reject(new Rejection(message));
const check = (change, options = {}) =>
  checkProvider({ provider: storeProvider(change).provider, seed: 1, runs: 100, ...options });
const withSize = (changed, otherwise) => (request) =>
  ((request.planned ?? request.state ?? request.config).size === 0 ? changed : otherwise)(request);

test("a correct provider passes 1,000 sequences over every type and nesting mode, and nothing is left", async () => {
  const { provider, objects } = storeProvider(undefined, wideSchema);
  const report = await checkProvider({
    provider,
    seed: 1,
    runs: 1000,
    types: { store_item: { remote: true, importId: "{id}" } },
  });
  expect(report.findings, formatReport(report)).toEqual([]);
  expect(report.resources[0]).toMatchObject({ sequences: 1000, refused: 0 });
  expect(report.resources[0].applies).toBeGreaterThan(2000);
  expect(objects.size).toBe(0);
});

describe("a bug planted for a size of 0 is found, and shrunk to that", () => {
  test.each([
    ["crash", "", ({ create }) => ({ create: withSize(() => null.size, create) })],
    ["timeout", "", ({ create }) => ({ create: withSize(() => new Promise(() => {}), create) })],
    [
      "invalid-plan",
      "size",
      () => ({
        plan: withSize(
          ({ planned }) => ({ planned: { ...planned, size: 1 } }),
          () => {},
        ),
      }),
    ],
    [
      "inconsistent-result",
      "size",
      ({ create }) => ({ create: withSize((request) => ({ ...create(request), size: null }), create) }),
    ],
    [
      "inconsistent-result",
      "id",
      ({ create }) => ({ create: withSize(({ planned }) => ({ ...planned, id: unknown() }), create) }),
    ],
    [
      "perpetual-diff",
      "size",
      ({ read }) => ({ read: withSize((request) => read(request) && { ...read(request), size: null }, read) }),
    ],
    ["provider-error", "", ({ read }) => ({ read: withSize(() => refuse("cannot parse the size"), read) })],
    ["invalid-object", "", ({ read }) => ({ read: withSize((request) => ({ ...read(request), size: "none" }), read) })],
    [
      "argument-mutation",
      "size",
      ({ create }) => ({ create: withSize((request) => ((request.config.size = 1), create(request)), create) }),
    ],
  ])("%s %s", async (rule, path, change) => {
    const { provider, objects } = storeProvider(change);
    const report = await checkProvider({ provider, seed: 1, runs: 100, timeout: 0.2 });
    expect(errorsOf(report), formatReport(report)).toEqual([`${rule} ${path}`.trim()]);
    expect(report.findings[0].case.steps).toEqual([{ op: "apply", config: { name: expect.any(String), size: 0 } }]);
    expect(objects.size).toBe(0);
  });
});

test("a provider whose every create fails does not pass, and its error is counted and shown", async () => {
  const report = await check(() => ({ create: () => refuse("out of quota") }), { runs: 10 });
  expect(report.ok).toBe(false);
  expect(errorsOf(report)).toEqual(["never-created"]);
  expect(report.resources[0].refusals[0].message).toBe("out of quota");
});

test("a seed gives the same findings and figures, however many sequences run at once", async () => {
  const bug = ({ create }) => ({ create: withSize(() => null.size, create) });
  const [one, many] = [await check(bug), await check(bug, { concurrency: 5 })];
  expect(many.findings).toEqual(one.findings);
  expect(many.resources).toEqual(one.resources);
});

test("a shallow crash hides no other fault, and each is reported once", async () => {
  const report = await check(({ create, update }) => ({
    create: (request) => (request.config.labels ? null.labels : create(request)),
    update: (request) => ({ ...update(request), size: request.prior.size }),
  }));
  expect(errorsOf(report).sort()).toEqual(["crash", "inconsistent-result size"]);
});

test("a provider that edits the stored object that it once returned is caught", async () => {
  const report = await check((_, objects) => ({
    create: ({ planned }) => objects.set("only", { ...planned, id: "only" }).get("only"),
    update: ({ planned }) => ({ ...Object.assign(objects.get("only"), planned) }),
  }));
  expect(new Set(report.findings.map(({ rule, cause }) => `${rule} ${cause}`))).toEqual(
    new Set(["argument-mutation apply result"]),
  );
});

test("a change to the provider config is a mutation too, shown without its values", async () => {
  const provider = defineProvider({
    config: { attributes: { region: { type: "string", required: true } } },
    configure: (config) => void (config.region = config.region.toUpperCase()),
    dataSources: { fact: { schema: {}, read: () => ({}) } },
  });
  const report = await checkProvider({ provider, providerConfig: { region: "north" }, resources: ["*"], runs: 1 });
  expect(errorsOf(report)).toEqual(["argument-mutation region"]);
  expect(/north/i.test(formatReport(report))).toBe(false);
});

describe("unknown values", () => {
  const steps = [
    { name: "a", size: 1 },
    { name: "a", size: { $unknown: 2 } },
  ];

  test("a replacement that shows only once the value is known is an inconsistent final plan", async () => {
    const plan = ({ config }) => ({ requiresReplace: isUnknown(config.size) ? [] : ["size"] });
    expect(errorsOf(await check(() => ({ plan }), { cases: [caseOf(...steps)], runs: 1 }))).toEqual([
      "inconsistent-final-plan size",
    ]);
  });

  test.each(["validate", "plan"])("a %s that refuses only the unknown is a finding", async (hook) => {
    const picky = (given) => (isUnknown((given.config ?? given).size) ? refuse("size must be known") : undefined);
    expect(errorsOf(await check(() => ({ [hook]: picky }), { cases: [caseOf(...steps)], runs: 1 }))).toEqual([
      "unknown-refused",
    ]);
  });
});

describe("process memory", () => {
  test("an honest read cache passes, though it goes stale in a reused twin", async () => {
    const cached = ({ read, update, delete: remove }) => {
      const cache = new Map();
      return {
        read: (request) =>
          structuredClone(
            (cache.has(request.state.id) ? cache : cache.set(request.state.id, read(request))).get(request.state.id),
          ),
        update: (request) => (cache.delete(request.prior.id), update(request)),
        delete: (request) => (cache.delete(request.state.id), remove(request)),
      };
    };
    const report = await check(cached, { shadow: "live" });
    expect(report.findings, formatReport(report)).toEqual([]);
    expect(report.resources[0].notes.join()).toContain("fresh");
  });

  const remembering = () => {
    const memory = Math.random().toString();
    return {
      plan: ({ prior, planned }) => (prior ? undefined : { planned: { ...planned, id: memory } }),
      create: ({ planned }) => planned,
      read: undefined,
      import: undefined,
    };
  };

  test("memory that is carried from plan to apply is caught", async () => {
    expect(errorsOf(await check(remembering, { runs: 3 }))).toContain("inconsistent-final-plan id");
  });

  test("the live twin shows it as a shadow mismatch, with both values", async () => {
    const { findings } = await check(remembering, { runs: 3, shadow: "live" });
    const [detail] = findings.find(({ rule }) => rule === "shadow-mismatch").details;
    expect(detail).toEqual({
      path: "id",
      message: "differs",
      expected: expect.stringMatching(/^"0\./),
      actual: expect.stringMatching(/^"0\./),
    });
  });
});

test("a perpetual diff says whether a second apply settles it", async () => {
  const forgetful = ({ create }) => ({
    create: (request) => ({ ...create({ planned: { ...request.planned, size: null } }), size: 1 }),
  });
  const { findings } = await check(forgetful, { cases: [caseOf({ name: "a", size: 1 })], runs: 1 });
  expect(findings[0]).toMatchObject({
    rule: "perpetual-diff",
    action: "update",
    message: expect.stringMatching(/after a refresh.*second apply settles it/),
  });
});

describe("replacement and failure", () => {
  function traced(change = () => ({})) {
    const log = [];
    const { provider, objects } = storeProvider((correct) => {
      const handlers = { ...correct, ...change(correct) };
      const trace = (verb, name) => (request) => (log.push(`${verb} ${name(request)}`), handlers[verb](request));
      return {
        create: trace("create", ({ config }) => config.name),
        update: trace("update", ({ config }) => config.name),
        delete: trace("delete", ({ state }) => state.name),
      };
    });
    return async (...steps) => {
      const report = await checkProvider({ provider, cases: [caseOf(...steps)] });
      expect(report.findings).toEqual([]);
      expect(objects.size).toBe(0);
      return log;
    };
  }
  const first = (name) => ({ op: "apply", config: { name }, createBeforeDestroy: true });

  test("deletes first, or creates first if asked to", async () => {
    expect(await traced()({ name: "a" }, { name: "b" }, first("c"))).toEqual([
      "create a",
      "delete a",
      "create b",
      "create c",
      "delete b",
      "delete c",
    ]);
  });

  test("a failed create-before-destroy keeps the old object", async () => {
    const run = traced(({ create }) => ({
      create: (request) => (request.config.name === "b" ? refuse("taken") : create(request)),
    }));
    expect(await run({ name: "a" }, first("b"), { name: "a", size: 1 })).toEqual([
      "create a",
      "create b",
      "update a",
      "delete a",
    ]);
  });

  test("an object that a failed create returns is tainted, and then replaced", async () => {
    const halfWay = ({ create }) => ({
      create: (request) =>
        request.config.size ? create(request) : Promise.reject(new Rejection("half way", { state: create(request) })),
    });
    expect(await traced(halfWay)({ name: "a" }, { name: "a", size: 1 })).toEqual([
      "create a",
      "delete a",
      "create a",
      "delete a",
    ]);
  });
});

describe("import", () => {
  const lossy = ({ read }) => ({
    read: (request) => read(request) && { ...read(request), size: request.state.size, labels: request.state.labels },
  });
  const severities = async (types) =>
    (await check(lossy, { types })).findings.map(({ rule, severity, path }) => `${severity} ${rule} ${path}`).sort();

  test("with a guessed ID, all that differs is one warning", async () => {
    expect(await severities({})).toEqual([expect.stringMatching(/^warning import-diff/)]);
  });

  test("with the user's ID it is an error, but for the paths to ignore", async () => {
    expect(await severities({ store_item: { importId: ({ state }) => state.id, importIgnore: ["labels"] } })).toEqual([
      "error import-diff size",
    ]);
  });

  test("a type that its own id does not import gets one note", async () => {
    const { findings, resources } = await check(() => ({ import: undefined }));
    expect(findings).toEqual([]);
    expect(resources[0].notes).toEqual([expect.stringContaining("importId")]);
  });

  test("what was only imported is never destroyed", async () => {
    const { provider, objects } = storeProvider();
    objects.set("foreign", { id: "foreign", name: "theirs", size: null, labels: null });
    const report = await checkProvider({
      provider,
      cases: [caseOf({ op: "import", id: "foreign", config: { name: "other" } })],
    });
    expect(errorsOf(report)).toEqual(["import-diff name"]);
    expect([...objects.keys()]).toEqual(["foreign"]);
  });
});

describe("the user's hooks", () => {
  async function drifting(change) {
    const { provider, objects } = storeProvider(change);
    const drift = {
      deleted: ({ state }) => objects.delete(state.id),
      resized: ({ state }) => (objects.get(state.id).size = 41),
    };
    return checkProvider({ provider, seed: 1, runs: 100, types: { store_item: { drift, remote: true } } });
  }

  test("a correct provider notices drift and converges", async () => expect((await drifting()).findings).toEqual([]));

  test("a refresh that misses drift is caught", async () => {
    const { findings } = await drifting(({ read }) => ({
      read: (request) => read(request) && request.state,
      import: undefined,
    }));
    expect(findings).toMatchObject([
      { rule: "drift-missed", case: { steps: [{ op: "apply" }, { op: "drift", hook: "resized" }] } },
    ]);
  });

  test("a delete that leaves the object is caught", async () => {
    expect(errorsOf(await drifting(() => ({ delete() {} })))).toEqual(["destroy-incomplete"]);
  });

  test("a broken invariant is shrunk like any rule", async () => {
    const invariants = { "sizes are not negative": ({ state }) => !(state.size < 0) };
    const { findings } = await check(undefined, { types: { "store_*": { invariants } } });
    expect(findings).toMatchObject([
      { rule: "invariant", cause: "sizes are not negative", case: { steps: [{ config: { size: -1 } }] } },
    ]);
  });
});

test("data sources are generated, checked and shadowed", async () => {
  const provider = defineProvider(() => {
    const process = Math.random().toString();
    const reading = (read) => ({ schema: smallSchema, read });
    return {
      dataSources: {
        fine: reading(({ config }) => ({ ...config, id: "1" })),
        empty: reading(({ config }) => (config.size === 0 ? null : config)),
        moody: reading(({ config }) => ({ ...config, id: process })),
      },
    };
  });
  const { findings } = await checkProvider({ provider, shadow: "live", seed: 1, runs: 60 });
  expect(findings.map(({ resource, rule }) => `${resource} ${rule}`).sort()).toEqual([
    "data.empty invalid-object",
    "data.moody shadow-mismatch",
  ]);
});

describe("flaky against wrong", () => {
  test("what does not repeat is a warning with its rate", async () => {
    let reads = 0;
    const report = await check(
      ({ read }) => ({ read: (request) => (++reads === 1 ? refuse("connection reset") : read(request)) }),
      { runs: 3 },
    );
    expect(report.ok).toBe(true);
    expect(report.findings).toMatchObject([
      { rule: "provider-error", severity: "warning", flaky: { failed: 1, runs: 6 } },
    ]);
  });

  function lagging() {
    const reads = new Map();
    return storeProvider(({ read }) => ({
      read: (request) =>
        reads.set(request.state.id, (reads.get(request.state.id) ?? 0) + 1).get(request.state.id) <= 2
          ? null
          : read(request),
    }));
  }

  test("a backend that lags is read again, as often as allowed, and that is counted", async () => {
    const report = await checkProvider({ provider: lagging().provider, cases: [caseOf({ name: "a" })], rereads: 2 });
    expect(report.findings).toEqual([]);
    expect(report.resources[0].rereads).toBe(2);
  });

  test("without that it is a finding, and the objects that it denied are still destroyed", async () => {
    const { provider, objects } = lagging();
    expect(errorsOf(await checkProvider({ provider, cases: [caseOf({ name: "a" })] }))).toEqual(["perpetual-diff"]);
    expect(objects.size).toBe(0);
  });
});
