import { expect, test } from "vitest";
import { resourceConfigs } from "../../src/config/ResourceCase.ts";
import { configsIn, error, harness, optional, required } from "./support.ts";

const SCHEMA = {
  attributes: {
    size: required("number"),
    note: optional(),
    flag: optional("bool"),
    words: optional(["list", "string"]),
  },
  blocks: { part: { nesting: "list", attributes: { word: required(), count: optional("number") } } },
};
const applies = (...configs) => ({
  format: 1,
  resource: "test_thing",
  steps: configs.map((config) => ({ op: "apply", config })),
});
const some = (test) => (sequence) => configsIn([sequence]).some(test);
const BUSY = {
  size: 977,
  note: "hello é world",
  flag: true,
  words: ["x", "", "y"],
  part: [{ word: "p", count: 7 }, { word: "q" }],
};

test.for([
  ["an exact threshold", some(({ size }) => size > 100), [{ size: 101 }]],
  ["one character", some(({ note }) => note?.includes("é")), [{ size: 1, note: "é" }]],
  ["one element", some(({ words }) => words?.includes("")), [{ size: 1, words: [""] }]],
  [
    "one nested attribute",
    some(({ part }) => part?.some(({ count }) => count)),
    [{ size: 1, part: [{ word: "a", count: 1 }] }],
  ],
  [
    "one transition",
    (sequence) => resourceConfigs(sequence).some((config, index, all) => config.note?.$unknown && all[index - 1]?.note),
    [
      { size: 1, note: "a" },
      { size: 1, note: { $unknown: "a" } },
    ],
  ],
])("a busy case shrinks to %s", ([, fails, expected]) => {
  const sequence = applies({ size: 3 }, BUSY, { ...BUSY, note: { $unknown: "other" } });
  sequence.steps.push({ op: "refresh" }, { op: "destroy" });
  expect(harness(SCHEMA).shrink(sequence, fails)).toEqual(applies(...expected));
});

test("shrinking ends on the smallest config for any generated case", async () => {
  const { run, shrink } = harness(SCHEMA);
  for (const sequence of (await run(200)).slice(140))
    expect(shrink(sequence, () => true)).toEqual(applies({ size: 1 }));
});

test("no candidate breaks a rule that has been learnt", async () => {
  const validate = ({ size, note, flag }) => [
    !(size >= 50) && error("size", `expected size to be at least (50), got ${size}`),
    note === null && flag === null && error("note", '"note": one of `flag,note` must be specified'),
  ];
  const { run, shrink, errorsOf } = harness(SCHEMA, { validate });
  await run(5);
  const offered = [];
  expect(
    shrink(
      applies(BUSY),
      some(({ note }) => note),
      offered,
    ),
  ).toEqual(applies({ size: 50, note: "a" }));
  expect(configsIn(offered).flatMap(errorsOf)).toEqual([]);
});

test("a fault that is avoided is not met again, and its attribute is still explored", async () => {
  const { run, generator } = harness(SCHEMA);
  await run(1);
  generator.avoid(applies({ size: -1 }));
  generator.avoid(applies({ size: 1, note: "é" }));
  const configs = configsIn(await run(400));
  expect(configs.filter(({ size }) => String(size.$number ?? size).startsWith("-"))).toEqual([]);
  expect(configs.filter(({ note }) => /[^ -~\n]/.test(note ?? ""))).toEqual([]);
  expect(configs).toContainEqual({ size: 0 });
  expect(configs).toContainEqual({ size: 1, note: "" });
});

test("of a slow case only the costly value is avoided", async () => {
  const { run, generator } = harness(SCHEMA);
  await run(1);
  generator.avoid(applies({ ...BUSY, size: 3_000_000 }), true);
  expect(generator.explains(applies({ size: 2 ** 31 }))).toBe(true);
  expect(generator.explains(applies(BUSY))).toBe(false);
});

test("durations stay short, whatever the description and the errors suggest", async () => {
  const validate = ({ pause }) => [
    !/^[\d.]+(ms|s|m)$/.test(pause) && error("pause", "must be a duration, for example 5m"),
  ];
  const schema = { pause: required("string", "A duration, such as `30s`.") };
  const pauses = configsIn(await harness(schema, { validate }).run(100)).map(({ pause }) => pause);
  expect(new Set(pauses)).toEqual(new Set(["1ms", "2ms", "0s", "0.001s"]));
});

test("once one size has proved costly, all sizes stay small", async () => {
  const { run, generator } = harness({ length: required("number"), item_count: optional("number") });
  await run(1);
  generator.avoid(applies({ length: 1025 }));
  const sizes = configsIn(await run(200)).flatMap(Object.values);
  expect(Math.max(...sizes.map((size) => Number(size.$number ?? size)))).toBe(256);
});
