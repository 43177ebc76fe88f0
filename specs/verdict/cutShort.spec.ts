import { expect, test } from "vitest";
import { isUnknown, Rejection } from "tfshadow";
import { project } from "../support/run.ts";
import { build, checked, item, refuse } from "./support.ts";

const text = { type: "string", optional: true };
const thing = (hooks = {}) => ({
  schema: { attributes: { a: text } },
  create: ({ planned }) => planned,
  update: ({ planned }) => planned,
  ...hooks,
});
const twoSteps = { format: 1, resource: "thing", steps: ["x", "y"].map((a) => ({ op: "apply", config: { a } })) };

test.for([
  ["generated sequences", { runs: 10 }],
  ["a given case", { cases: [twoSteps] }],
])("a gate whose release may read nothing has compared nothing in %s", async ([, options]) => {
  const provider = build({ thing: thing({ read: () => refuse("403 permission denied") }) });
  const report = await checked({ provider, shadow: build({ thing: thing() }), ...options });
  expect([report.status, report.incomplete]).toEqual([2, [expect.stringContaining("403 permission denied")]]);
});

test.for([
  ["generated sequences", { runs: 20 }],
  ["a given case", { cases: [twoSteps] }],
])("a backend that dies within the first step of %s is noticed", async ([, options]) => {
  let creates = 0;
  const down = () => refuse("connection refused");
  const provider = build({ thing: thing({ create: ({ planned }) => (creates++ ? down() : planned), read: down }) });
  expect((await checked({ provider, ...options })).status).toBe(2);
});

test("a given case that one failed read cuts short still has its later steps judged", async () => {
  let reads = 0;
  const read = ({ state }) => (reads++ ? state : refuse("503"));
  const report = await checked({
    provider: build({ thing: thing({ read, update: () => ({ a: "z" }) }) }),
    cases: [twoSteps],
  });
  expect(report.findings.map(({ rule, severity }) => `${severity} ${rule}`)).toEqual([
    "error inconsistent-result",
    "warning provider-error",
  ]);
});

test("a type whose every change is refused at plan is incomplete, unless some replace it", async () => {
  const plan = ({ prior, planned }) => {
    if (prior && !isUnknown(planned.a) && prior.a !== planned.a) throw new Rejection("cannot plan");
  };
  const schema = { attributes: { a: { type: "string", required: true } } };
  const stuck = await checked({ provider: build({ thing: thing({ schema, plan }) }), runs: 20 });
  expect(stuck.incomplete).toEqual([expect.stringContaining("Every update was refused")]);
  const wider = { attributes: { ...schema.attributes, b: text } };
  const replaced = thing({ schema: wider, plan, update: undefined });
  expect((await checked({ provider: build({ thing: replaced }), runs: 30 })).incomplete).toEqual([]);
});

test("types share the limit on applies", async () => {
  const report = await checked({ provider: build({ one: item, two: item, three: item }), maxApplies: 200 });
  expect([report.status, report.resources.map(({ sequences }) => sequences > 10)]).toEqual([0, [true, true, true]]);
});

test("a gate of a healthy type whose ID outlives a rename holds nothing back after a handover", async (context) => {
  const side = () => {
    const store = new Map();
    const id = { type: "string", computed: true, stable: true };
    const keep = (object) => (store.set(object.id, object), object);
    const user = {
      schema: { attributes: { id, name: { type: "string", required: true } } },
      create: ({ planned }) => keep({ ...planned, id: planned.name }),
      update: ({ planned }) => keep(planned),
      read: ({ state }) => store.get(state.id) ?? null,
      delete: ({ state }) => store.delete(state.id),
    };
    return [0, 1].map(() => build({ user }, { config: { attributes: { endpoint: text } } }));
  };
  for (const seed of [1, 2, 3, 4]) {
    const [provider, shadow] = side();
    const report = await checked({ provider, shadow, resources: ["user"], seed, runs: 30, ledger: project(context) });
    expect([report.findings, report.resources[0].refused]).toEqual([[], 0]);
  }
});

test("an expectError does not hide an error that the SDK blames on the provider", async () => {
  const create = () => refuse("Value Conversion Error: This is always an error in the provider.");
  const cases = [{ ...twoSteps, steps: [{ op: "apply", config: {}, expectError: "." }] }];
  const report = await checked({ provider: build({ thing: thing({ create }) }), cases });
  expect(report.findings.map(({ rule }) => rule)).toEqual(["provider-error"]);
});
