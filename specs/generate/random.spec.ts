import * as fc from "fast-check";
import { expect, test } from "vitest";
import { resourceConfigs } from "../../src/config/ResourceCase.ts";
import { DynamicSequences } from "../../src/generate/DynamicSequences.ts";
import { configsIn, error, harness, optional, required } from "./support.ts";

const SCHEMA = {
  size: required("number"),
  note: optional(),
  flag: optional("bool"),
  tags: optional(["map", "string"]),
};
const STEPS = { import: true, drift: ["gone"], handover: true, createBeforeDestroy: true };

const lineOf = ({ steps }) =>
  steps
    .map(
      ({ op, config, createBeforeDestroy }) =>
        (config ? JSON.stringify(config) : op) + (createBeforeDestroy ? "!" : ""),
    )
    .join(" ");

/** The cases of a run, and for each whether it was random. */
async function labelled({ run, generator }, count) {
  const cases = [];
  for (let before = 0; cases.length < count;) {
    const [sequence] = await run(1);
    const { randomSequences } = generator.coverage();
    cases.push({ sequence, isRandom: randomSequences > before });
    before = randomSequences;
  }
  return cases;
}

test.for([
  ["a resource", {}],
  ["a data source", { type: "data.test_thing" }],
  ["a check that only validates", { validateOnly: true }],
  ["a type with many examples", { hints: { examples: Array.from({ length: 20 }, (_, size) => ({ size })) } }],
  ["a type that is never created", { apply: () => [error("", "the backend is down")] }],
  ["a type that refuses most values", { validate: ({ size }) => [size !== 2 && error("size", "no")] }],
])("from the fifth sequence on, at least a third are random for %s", async ([, options]) => {
  const cases = await labelled(harness(SCHEMA, options), 60);
  for (let length = 5; length <= cases.length; length++) {
    const random = cases.slice(0, length).filter(({ isRandom }) => isRandom);
    expect(random.length, `of the first ${length}`).toBeGreaterThanOrEqual(length / 3);
  }
});

test("random sequences seldom repeat, within a seed or across two, and nearly all have an update", async () => {
  const cases = await Promise.all([1, 2].map((seed) => labelled(harness(SCHEMA, { seed }), 60)));
  const random = cases.flat().filter(({ isRandom }) => isRandom);
  const configs = random.map(({ sequence }) => resourceConfigs(sequence));
  expect(new Set(configs.map((all) => JSON.stringify(all))).size).toBeGreaterThanOrEqual(0.9 * random.length);
  expect(configs.filter(({ length }) => length > 1).length).toBeGreaterThan(0.8 * random.length);
});

test("random sequences mix attributes, reach values that no list holds, and take every kind of step", async () => {
  const cases = await labelled(harness(SCHEMA, { steps: STEPS }), 240);
  const random = cases.filter(({ isRandom }) => isRandom).map(({ sequence }) => sequence);
  const configs = configsIn(random);
  expect(configs.some((config) => Object.keys(config).length === 4)).toBe(true);
  expect(configs.some(({ size }) => size > 4 && size < 40 && size !== 10)).toBe(true);
  const ops = new Set(random.flatMap(({ steps }) => steps.map(({ op }) => op)));
  expect(ops).toEqual(new Set(["apply", "refresh", "import", "drift", "handover", "destroy"]));
  for (const { steps } of random) expect(steps.filter(({ op }) => op === "handover").length).toBeLessThan(2);
});

// Users replay a finding by its seed. When one of these snapshots changes, say so in the changelog.

test("a fixed seed gives these sequences", async () => {
  const cases = await harness(SCHEMA, { steps: STEPS }).run(18);
  expect(cases.map(lineOf).join("\n")).toMatchInlineSnapshot(`
    "{"size":1} refresh import drift handover destroy
    {"size":1,"flag":true} import {"size":1,"flag":false} drift {"size":1,"flag":{"$unknown":true}} {"size":1} drift
    {"size":1,"note":"a"} refresh {"size":1,"note":"b"} {"size":1,"note":{"$unknown":"a"}}! handover {"size":1} drift
    {"size":1,"flag":true,"note":"ZbB😀_yBz0_","tags":{"k":"a","l":"b","m":"b"}} {"size":1,"flag":true,"note":"ZbB😀_yBz0_","tags":{"$unknown":{"k":"a"}}}!
    {"size":1} handover destroy {"size":1,"note":"b"} drift
    {"size":1} {"size":2} import handover {"size":{"$unknown":1}}
    {"size":1,"tags":{"k":"a","l":"b"}} {"size":1,"tags":{"k":"a"}}
    {"size":1,"tags":{"k":"a"}} import handover {"size":1,"tags":{"k":"b"}} {"size":1,"tags":{"$unknown":{"k":"a"}}} import {"size":1} import
    {"size":0} {"size":1} {"size":0} import drift
    {"size":1,"flag":true,"note":"a","tags":{"k":"a"}} import handover {"size":1,"flag":true,"note":"a"} drift {"size":1,"flag":true,"note":"A"}
    {"size":1,"flag":false} import drift handover {"size":1}! refresh
    {"size":1,"note":""} import handover {"size":1}
    {"size":1} handover {"size":2} refresh drift
    {"size":-1} {"size":1} {"size":-1}
    {"size":1,"tags":{}} import drift handover {"size":1} drift
    {"size":2,"flag":true,"note":"","tags":{"k":"a\\nb\\n","l":"a"}} {"size":2,"flag":true,"note":"a","tags":{"k":"a\\nb\\n","l":"a"}} import
    {"size":256} drift handover destroy {"size":1} refresh drift {"size":256}
    {"size":1} handover {"size":1,"flag":{"$unknown":true}} refresh drift"
  `);
});

test("a fixed seed gives these sequences for a dynamic provider", () => {
  const inputs = fc.record({ size: fc.nat(99), tags: fc.subarray(["a", "b"]) });
  const sequences = new DynamicSequences({ inputs, name: "thing", seed: 1, unknowns: ["size"] });
  expect(Array.from({ length: 6 }, () => lineOf(sequences.next())).join("\n")).toMatchInlineSnapshot(`
    "{"size":5,"tags":["a","b"]} refresh {"size":{"$unknown":23},"tags":["b"]} refresh {"size":23,"tags":[]}
    {"size":87,"tags":["b"]} {"size":87,"tags":["a"]} {"size":0,"tags":["a"]} refresh
    {"size":79,"tags":["b"]} {"size":{"$unknown":84},"tags":["b"]} refresh
    {"size":30,"tags":[]} {"size":{"$unknown":30},"tags":["b"]} {"size":0,"tags":["b"]}
    {"size":63,"tags":[]} {"size":0,"tags":[]}
    {"size":11,"tags":["a"]} refresh {"size":{"$unknown":79},"tags":["a"]} {"size":{"$unknown":35},"tags":["a"]} refresh {"size":{"$unknown":0},"tags":["a"]} refresh"
  `);
});
