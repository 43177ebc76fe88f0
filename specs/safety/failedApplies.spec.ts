import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkProvider, defineProvider, formatReport, Rejection, sweep } from "tfshadow";
import { describe, expect, onTestFinished, test } from "vitest";
import { caseOf } from "../../fixtures/storeProvider.ts";
import { manifest, ref } from "../stack/support.ts";
import { errorsOf, project } from "../support/run.ts";

const text = { type: "string", optional: true };
const attributes = { id: { type: "string", computed: true }, name: { type: "string", required: true }, note: text };
const THEIRS = { default: { id: "default", name: "default" }, taken: { id: "taken", name: "taken" } };
const fail = (message, state) => Promise.reject(new Rejection(message, { state }));

/** A backend whose objects go by their names, and some are somebody else's. `change` gives other handlers. */
function backend(change = (_correct, _objects) => ({}), more = (_correct, _objects) => ({})) {
  const objects = new Map(Object.entries(structuredClone(THEIRS)));
  const save = (object) => (objects.set(object.id, { ...object }), object);
  const correct = {
    schema: { attributes },
    save,
    create: ({ planned }) => save({ ...planned, id: planned.name }),
    update: ({ prior, planned }) => (objects.delete(prior.id), save({ ...planned, id: planned.name })),
    read: ({ state }) => (objects.has(state.id) ? { ...objects.get(state.id) } : null),
    delete: ({ state }) => void objects.delete(state.id),
  };
  const { save: _, ...handlers } = correct;
  const provider = defineProvider({
    config: { attributes: { endpoint: text } },
    resources: { item: { ...handlers, ...change(correct, objects) }, ...more(handlers, objects) },
  });
  const ledger = project({ onTestFinished });
  return {
    provider,
    ledger,
    left: () => [...objects.keys()].filter((id) => !(id in THEIRS)),
    async check(configs, options = {}) {
      const cases = configs && [caseOf("item", ...configs)];
      const report = await checkProvider({
        provider,
        providerConfig: {},
        resources: ["item"],
        ledger,
        seed: 1,
        cases,
        ...options,
      });
      for (const [id, object] of Object.entries(THEIRS)) expect(objects.get(id)).toEqual(object);
      return report;
    },
    objects,
  };
}

const listed = ({ leaks, findings }) => [
  ...leaks.map(({ object }) => object),
  ...findings.flatMap(({ unknownCreates = [] }) => unknownCreates),
];
const ours = { name: "{{unique}}A" };

describe("what a failed create of ours has made is destroyed", () => {
  test.each([
    ["an error with no state", ({ create }) => ({ create: (request) => (create(request), fail("no")) })],
    ["a deadline", ({ create }) => ({ create: (request) => (create(request), fail("context deadline exceeded")) })],
    ["null with no error", ({ create }) => ({ create: (request) => (create(request), null) })],
    ["a crash", ({ create }) => ({ create: (request) => create(request).missing.member })],
    [
      "a state that a refresh drops",
      ({ create }) => ({ create: (request) => fail("no", create(request)), read: () => null }),
    ],
    [
      "no state, and a read that cannot see it",
      ({ create }) => ({ create: (request) => (create(request), fail("no")), read: () => null }),
    ],
    [
      "a name that the backend folds",
      ({ save }) => ({ create: ({ planned }) => (save({ ...planned, id: planned.name.toLowerCase() }), null) }),
    ],
    [
      "an ID that only an import can find",
      ({ save }, objects) => ({
        create: ({ planned }) => (save({ ...planned, id: "i-1" }), fail("no")),
        import: ({ id }) => [...objects.values()].find(({ name }) => name === id) ?? fail("not found"),
      }),
    ],
    [
      "a commit that comes after the deadline",
      ({ create }) => ({ create: (request) => (setTimeout(create, 50, request), fail("timed out")) }),
    ],
  ])("after %s", async (_, change) => {
    const { check, left, ledger } = backend(change);
    expect(listed(await check([ours]))).toEqual([]);
    expect([left(), readdirSync(ledger)]).toEqual([[], []]);
  });

  test.each(["utf8", "base64", "hex"])("by an ID of the form that other creates have shown, in %s", async (code) => {
    const { check, left } = backend(({ save }) => ({
      create({ planned }) {
        const made = save({ ...planned, id: Buffer.from(`zones/${planned.note}/${planned.name}`).toString(code) });
        return planned.note === "bad" ? fail("no") : made;
      },
    }));
    const cases = ["good", "bad"].map((note) => caseOf("item", { ...ours, note }));
    await check(undefined, { cases });
    expect(left()).toEqual([]);
  });

  test("after a rename that fails once it is done", async () => {
    const { check, left } = backend(({ update }) => ({ update: (request) => (update(request), fail("no")) }));
    expect(listed(await check([ours, { name: "{{unique}}b" }]))).toEqual([]);
    expect(left()).toEqual([]);
  });
});

describe("nothing is deleted", () => {
  const taken = ({ planned }) => fail(`${planned.name} already exists`, { ...planned, id: planned.name });

  test("by the state that comes with a refusal of a literal name, nor is it listed", async () => {
    const { check, ledger } = backend(() => ({ create: taken }));
    expect(listed(await check([{ name: "taken" }, { name: "taken", note: "{{unique}}" }]))).toEqual([]);
    expect(readdirSync(ledger)).toEqual([]);
  });

  test.each([
    ["an error that does not say why", ({ planned }) => fail("400", { ...planned, id: planned.name })],
    ["a crash", () => null.member],
    ["null with no error", () => null],
  ])("after %s with a literal name, which is listed once and stays so", async (_, create) => {
    const { check, ledger, provider, objects } = backend(() => ({ create }));
    expect(listed(await check([{ name: "taken" }]))).toEqual(['{ name = "taken" }']);
    expect(await sweep({ ledger, provider })).toMatchObject({ ok: false, destroyed: [] });
    expect(objects.has("taken")).toBe(true);
  });

  test.each([[ours], [{ name: "mine" }]])(
    "by the state of a failed rename of %j to a name that is taken",
    async (first) => {
      const { check, left } = backend(() => ({ update: taken }));
      expect(listed(await check([first, { name: "taken" }]))).toEqual([]);
      expect(left()).toEqual([]);
    },
  );

  test.each([null, ""])("by an ID that is %j, which stands for the default object", async (id) => {
    const { check } = backend(({ read, delete: remove }) => ({
      create: ({ planned }) => fail("no", { ...planned, id }),
      read: ({ state }) => read({ state: { id: state.id || "default" } }),
      delete: ({ state }) => remove({ state: { id: state.id || "default" } }),
    }));
    await check([ours, ours]);
  });

  test("by a guess, if the provider takes any ID that it cannot parse for the default object", async () => {
    const { check } = backend(({ read, delete: remove }) => ({
      create: () => null,
      import: () => ({ id: "default" }),
      read: () => read({ state: { id: "default" } }),
      delete: () => remove({ state: { id: "default" } }),
    }));
    expect(listed(await check([ours]))).not.toEqual([]);
  });

  test("by a state that lacks what the provider deletes by", async () => {
    const { check } = backend((_, objects) => ({
      schema: { attributes: { ...attributes, serial: { type: "string", computed: true } } },
      create: () => null,
      delete: ({ state }) => void (state.serial ?? objects.clear()),
    }));
    await check([ours]);
  });
});

/** Its creates get an ID from the backend, commit, and then end as `end` says. */
const issuing = (end, more = {}) =>
  backend(({ save }, objects) => ({
    create: ({ planned }) => end(save({ ...planned, id: `i-${objects.size}00` })),
    ...more,
  }));

describe("a state with an issued ID that came with an error", () => {
  test.each([
    [ours, "port 80 is already in use"],
    [ours, "409 Conflict"],
    [{ name: "literal" }, "could not be set up"],
  ])("is destroyed if the backend's copy is of %j, after %s", async (config, message) => {
    const { check, left, ledger } = issuing((made) => fail(message, made));
    expect([listed(await check([config])), left(), readdirSync(ledger)]).toEqual([[], [], []]);
  });

  test.each([
    ["the object that was in the way", ours, "409 Conflict", "i-7", {}],
    ["what a read only hands back", ours, "409 Conflict", "i-7", { read: ({ state }) => state }],
    ["another object than the literal one", { name: "literal" }, "no", "i-7", {}],
    ["an object of that name with other settings", { name: "theirs", note: "mine" }, "no", "i-7", {}],
    ["a singleton", { name: "theirs" }, "no", "settings", {}],
    ["an object by its name in base64", { name: "theirs" }, "no", btoa("v1/theirs"), {}],
    ["an object by a digest", { name: "theirs" }, "no", "1f".repeat(16), {}],
  ])("is listed and left alone if it names %s", async (_, config, message, id, more) => {
    const { check, objects } = backend(() => ({ create: ({ planned }) => fail(message, { ...planned, id }), ...more }));
    objects.set(id, { id, name: "theirs", note: "old" });
    expect(listed(await check([config]))).not.toEqual([]);
    expect(objects.has(id)).toBe(true);
  });

  test("is neither if a literal name is taken", async () => {
    const { check, objects } = backend(() => ({ create: () => fail("already exists", objects.get("i-7")) }));
    objects.set("i-7", { id: "i-7", name: "theirs", note: null });
    expect([listed(await check([{ name: "theirs" }])), objects.has("i-7")]).toEqual([[], true]);
  });
});

describe("a create with an error and no state, whose object cannot be found", () => {
  const refused = { format: 1, resource: "item", steps: [{ op: "apply", config: ours, expectError: "." }] };
  const run = async (message, count = 1) => {
    const { check, ...rest } = issuing(() => fail(message));
    return { report: await check(undefined, { cases: Array(count).fill(refused) }), ...rest };
  };

  test.each(["HTTP 504", "unexpected EOF", "use of closed network connection", "driver: bad connection"])(
    "is a leak after %s",
    async (message) => expect(errorsOf((await run(message)).report)).toEqual(["leak"]),
  );

  test.each([
    "400 Bad Request: could not verify the target: connection timed out",
    "Code: 400. Errors: read: connection reset by peer",
    "cannot parse the policy: unexpected EOF",
  ])("is not listed after %s", async (message) => expect((await run(message)).report.findings).toEqual([]));

  test.each(["reading back: 500 Internal Server Error", "503 Service Unavailable", "Code: 500. Errors: timed out"])(
    "is in one warning for its type, with its prefix, after %s",
    async (message) => {
      const { report, left, objects, ledger, provider } = await run(message, 4);
      expect(report).toMatchObject({ ok: true, leaks: [], findings: [{ rule: "leak", severity: "warning" }] });
      expect(listed(report)).toHaveLength(left().length);
      for (const id of left()) expect(formatReport(report)).toContain(objects.get(id).name.slice(0, 10));
      expect([(await sweep({ ledger, provider })).ok, readdirSync(ledger)]).toEqual([true, []]);
    },
  );
});

test.each(["timed out", "500 Internal Server Error"])(
  "%s lists nothing if the object is shown not to be there",
  async (message) => {
    const { check, ledger } = backend(({ create }) => ({
      create: (request) => (request.planned.note ? fail(message) : create(request)),
    }));
    const cases = [{ ...ours, note: "a" }, ours, ours, { ...ours, note: "b" }].map((config) => caseOf("item", config));
    expect([listed(await check(undefined, { cases })), readdirSync(ledger)]).toEqual([[], []]);
  },
);

test("a create for which the SDK finds no state is listed under that fault, and is no leak besides", async () => {
  const message = "The provider returned no resource state. This is always an issue in the Terraform Provider";
  const report = await backend(() => ({ create: () => fail(message) })).check([ours]);
  expect([errorsOf(report), report.leaks]).toEqual([["provider-error"], []]);
  expect(listed(report)).not.toEqual([]);
});

test("what cannot be found is listed with its prefix, and stays in the ledger until it is dismissed", async () => {
  let made = 0;
  const { check, ledger, provider, objects } = backend(({ save }) => ({
    create: ({ planned }) => (save({ ...planned, id: `i-${++made}` }), fail("context deadline exceeded")),
  }));
  const report = await check(undefined, { cases: [caseOf("item", ours), caseOf("item", ours)] });
  const names = ["i-1", "i-2"].map((id) => objects.get(id).name);
  expect(listed(report).sort()).toEqual(names.map((name) => `{ name = "${name}" }`).sort());
  for (let count = 0; count < 2; count++) expect((await sweep({ ledger, provider })).unknownCreates).toHaveLength(2);
  expect(await sweep({ ledger, dismiss: names[0] })).toMatchObject({
    ok: false,
    dismissed: [{}],
    unknownCreates: [{}],
  });
  await expect(sweep({ ledger, dismiss: "" })).rejects.toThrow('dismiss: got ""');
  expect(await sweep({ ledger, dismiss: true })).toMatchObject({ ok: true, dismissed: [{}] });
  expect(readdirSync(ledger)).toEqual([]);
});

test("a create that made nothing is not listed, once later ones have shown where its object would be", async () => {
  const { check, ledger } = backend(({ save }) => ({
    create: ({ planned }) => (planned.note ? save({ ...planned, id: `${planned.name}.zone` }) : null),
  }));
  const cases = [ours, { ...ours, note: "a" }, { ...ours, note: "b" }].map((config) => caseOf("item", config));
  const report = await check(undefined, { cases });
  expect([errorsOf(report), listed(report), readdirSync(ledger)]).toEqual([["inconsistent-result"], [], []]);
});

test("nor is one that crashed on a value that breaks its read too, if an import finds nothing", async () => {
  const picky = (handler) => (request) => ((request.planned ?? request.state).note ? null.member : handler(request));
  const { check } = backend(({ create, read }) => ({
    create: picky(create),
    read: picky(read),
    import: ({ id }) => ({ id }),
  }));
  const cases = [ours, ours, { ...ours, note: "a" }].map((config) => caseOf("item", config));
  const report = await check(undefined, { cases });
  expect([errorsOf(report), listed(report)]).toEqual([["crash"], []]);
});

test("a sweep destroys the tainted objects of a ledger that does not say whose they are, if they show it", async () => {
  const { ledger, provider, objects, left } = backend();
  const states = [
    { id: "tfs1abcdefa", name: "tfs1abcdefa" },
    { id: "i-1", name: "tfs2abcdefa" },
    { id: "default", name: "tfs3abcdefa" },
  ];
  for (const state of states.slice(0, 2)) objects.set(state.id, state);
  const entries = states.map((state, id) => ({
    id,
    provider: { config: {}, env: {} },
    type: "item",
    objects: [{ version: 0, json: JSON.stringify(state), private: "", tainted: true }],
  }));
  const lines = [{ format: 1, host: "elsewhere", pid: 1, started: 0, ended: true }, ...entries];
  const file = join(ledger, "run.jsonl");
  writeFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  expect(await sweep({ ledger, provider })).toMatchObject({ destroyed: [{}, {}], unknownCreates: [{}] });
  expect([left(), objects.has("default")]).toEqual([[], true]);
  expect(readFileSync(file, "utf8")).toContain(JSON.stringify(entries[2].objects));
  expect(await sweep({ ledger, provider, dismiss: true })).toMatchObject({ ok: true, dismissed: [{}] });
  expect(readdirSync(ledger)).toEqual([]);
});

describe("a create that returned a state with its error", () => {
  const planned = ({ planned: state }) => fail("bad name", { ...state, id: state.name });

  test("is no leak if the backend refuses every call about it, and its type goes on", async () => {
    const { check, ledger } = backend(() => ({ create: planned, read: () => fail("bad"), delete: () => fail("bad") }));
    const report = await check([ours], { runs: 6 });
    expect([listed(report), report.sequences, readdirSync(ledger)]).toEqual([[], 6, []]);
    expect(errorsOf(report)).not.toContain("leak");
  });

  test.each([
    ["a read finds it", {}],
    ["a read denies it while deletes are down", { read: () => null }],
    ["the backend has gone down since", { read: () => fail("503 Service Unavailable") }],
  ])("is a leak if it resists and %s", async (_, handlers) => {
    const { check, left } = backend(({ create }) => ({
      create: (request) => fail("no", create(request)),
      delete: () => fail("503 Service Unavailable"),
      ...handlers,
    }));
    expect((await check([ours])).leaks).toHaveLength(left().length);
  });
});

describe("an object that cannot be deleted", () => {
  /** Its `member`s can only go with their `item`, if they are `contained`. */
  function family(contained, isLate = () => false, more = {}) {
    const idOf = ({ note, name }) => (contained ? `${note}/${name}` : name);
    return backend(
      ({ delete: remove }, objects) => ({
        delete({ state }) {
          for (const id of objects.keys()) if (id.startsWith(`${state.id}/`)) objects.delete(id);
          remove({ state });
        },
      }),
      (handlers, objects) => ({
        member: {
          ...handlers,
          create({ planned }) {
            objects.set(idOf(planned), { ...planned, id: idOf(planned) });
            return isLate() ? fail("timed out") : { ...planned, id: idOf(planned) };
          },
          read: (request) => (objects.has(request.state.note) ? handlers.read(request) : fail("no route")),
          delete: () => fail("locked"),
          ...more,
        },
      }),
    );
  }
  const parent = manifest("Resource", "parent", { type: "item", config: { name: "{{unique}}p" } });
  const config = { name: "{{unique}}m", note: ref("item.parent.id") };
  const options = { resources: ["member"], fixture: [parent], cases: [caseOf("member", config)], runs: 5 };

  test("is no leak once the fixture that it lives in is destroyed, and its type goes on", async () => {
    const { check, left, ledger } = family(true);
    const report = await check(undefined, options);
    expect([errorsOf(report), report.leaks, report.resources[0].sequences]).toEqual([["provider-error"], [], 5]);
    expect([left(), readdirSync(ledger)]).toEqual([[], []]);
  });

  test("is a leak if its reads fail as they did before its parent went", async () => {
    let calls = 0;
    const { check } = family(true, undefined, { read: () => fail(`403 permission denied, request r${++calls}`) });
    expect((await check(undefined, { ...options, runs: 1 })).leaks).not.toEqual([]);
  });

  test("is a leak if it only refers to what was destroyed", async () => {
    const { check, left } = family(false);
    expect((await check(undefined, options)).leaks).toHaveLength(left().length);
    expect(left()).not.toEqual([]);
  });

  test("nor is a create in doubt, once later ones show that its object lived in a parent that is gone", async () => {
    let made = 0;
    const { check, left } = family(true, () => made++ === 0);
    const configuration = {
      "item.parent": { config: { name: "{{unique}}p" } },
      "member.one": { config },
    };
    const cases = [{ format: 2, configuration, steps: [{ op: "apply" }] }];
    const report = await check(undefined, { resources: ["item", "member"], cases, runs: 4 });
    expect([listed(report), left()]).toEqual([[], []]);
  });

  test("is listed as the release's, and does not fail the candidate", async () => {
    const { check, left, provider: shadow, objects, ledger } = backend();
    const provider = defineProvider({
      config: { attributes: { endpoint: text } },
      resources: {
        item: {
          schema: { attributes },
          create: ({ planned }) => ({
            ...objects.set(planned.name, { ...planned, id: planned.name }).get(planned.name),
          }),
          delete: () => fail("locked"),
        },
      },
    });
    const report = await check([ours], { provider, shadow });
    expect(report).toMatchObject({ ok: true, leaks: left().map(() => ({ ofRelease: true })) });
    expect(formatReport(report)).toContain(left()[0]);
    expect((await sweep({ ledger, provider: shadow })).ok).toBe(true);
    expect(left()).toEqual([]);
  });
});
