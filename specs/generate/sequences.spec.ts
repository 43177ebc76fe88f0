import { describe, expect, test } from "vitest";
import { resourceConfigs } from "../../src/config/ResourceCase.ts";
import { createGenerator } from "../../src/generate/createGenerator.ts";
import { makeBlock } from "../../src/values/Schema.ts";
import { toConfig } from "../../src/values/toConfig.ts";
import { configsIn, error, harness, optional, required, updatesIn } from "./support.ts";

const inner = { attributes: { word: required(), count: optional("number") } };
const NESTINGS = ["single", "list", "set", "map"];
const EVERYTHING = {
  attributes: {
    text: optional(),
    number: optional("number"),
    flag: optional("bool"),
    anything: optional("dynamic"),
    list: optional(["list", "string"]),
    set: optional(["set", "number"]),
    map: optional(["map", ["list", "bool"]]),
    tuple: optional(["tuple", ["string", "number"]]),
    object: optional(["object", { a: "string", b: ["set", "string"] }]),
    output: { type: "string", computed: true },
    ...Object.fromEntries(NESTINGS.map((nesting) => [`nested_${nesting}`, { nesting, optional: true, ...inner }])),
  },
  blocks: {
    ...Object.fromEntries(
      [...NESTINGS, "group"].map((nesting) => [
        `block_${nesting}`,
        { nesting, ...(nesting === "group" ? { attributes: { word: optional() } } : inner) },
      ]),
    ),
    bounded: { nesting: "list", minItems: 2, maxItems: 3, ...inner },
  },
};

test("every type and nesting mode gives valid configs, and makes every transition", async () => {
  const { run, generator, errorsOf, block, validated } = harness(EVERYTHING);
  const cases = await run(600);
  expect(validated.flatMap(errorsOf)).toEqual([]);
  for (const config of cases.flatMap(resourceConfigs)) toConfig(block, config, "plan");
  expect(JSON.stringify(cases)).not.toContain('"$unknown":null');
  expect(JSON.parse(JSON.stringify(cases))).toEqual(cases);
  const { attributes } = generator.coverage();
  expect(attributes).toHaveProperty(["block_map.count"]);
  expect(attributes).not.toHaveProperty("output");
  expect(Object.entries(attributes).filter(([, counts]) => Object.values(counts).includes(0))).toEqual([]);
});

test("a seed gives the same sequences, whatever the order of the schema and of the errors", async () => {
  const schema = { one: required(), two: required("number"), three: optional(["list", "string"]) };
  const errors = ({ one, two }) => [
    one.length < 3 && error("one", "must be at least 3 characters"),
    two < 9 && error("two", "must be at least 9"),
  ];
  const forwards = await harness(schema, { validate: errors }).run(150);
  const reversed = Object.fromEntries(Object.entries(schema).reverse());
  expect(await harness(reversed, { validate: (config) => errors(config).reverse() }).run(150)).toEqual(forwards);
  expect(await harness(schema, { validate: errors, seed: 2 }).run(150)).not.toEqual(forwards);
});

test("the first sequence is the smallest config with every kind of step", async () => {
  const steps = { import: true, drift: ["gone"], handover: true, createBeforeDestroy: true };
  const [first, ...rest] = await harness({ size: required("number"), note: optional() }, { steps }).run(100);
  expect(first.steps).toEqual([
    { op: "apply", config: { size: 1 } },
    { op: "refresh" },
    { op: "import" },
    { op: "drift", hook: "gone" },
    { op: "handover" },
    { op: "destroy" },
  ]);
  expect(rest.some(({ steps }) => steps.some((step) => step.createBeforeDestroy))).toBe(true);
});

test("a data source is only read, with known values", async () => {
  const cases = await harness({ query: required(), limit: optional("number") }, { type: "data.test_thing" }).run(60);
  expect(new Set(cases.map(({ steps }) => steps.map(({ op }) => op).join()))).toEqual(new Set(["read"]));
  expect(JSON.stringify(cases)).not.toContain("$unknown");
  expect(configsIn(cases)).toContainEqual({ query: "" });
});

describe("the boundary pass reaches", async () => {
  const schema = {
    attributes: {
      min: required("number"),
      max: required("number"),
      upper: optional("bool"),
      lower: optional("bool"),
      encoding: { type: "string", optional: true, computed: true },
      words: optional(["list", "string"]),
      expires_at: optional(),
      body: optional("string", "A JSON object."),
    },
    blocks: { part: { nesting: "set", attributes: { word: required() } } },
  };
  const cases = await harness(schema, { state: (config) => ({ ...config, encoding: config.encoding ?? "UTF8" }) }).run(
    300,
  );
  const above = (by) => ({ $number: String(2n ** 53n + by) });

  test.for([
    { upper: false, lower: false },
    { min: above(1n), max: above(3n) },
    { max: 2 ** 31 },
    { min: { $number: "-9223372036854775808" } },
    { encoding: "utf8" },
    { encoding: "" },
    { words: [] },
    { words: [""] },
    { words: [null] },
    { expires_at: "2100-01-01T00:00:00+00:00" },
    { body: expect.stringContaining(":null") },
    { body: expect.stringContaining(":9007199254740993") },
  ])("%j", (part) => {
    expect(configsIn(cases)).toContainEqual(expect.objectContaining(part));
  });

  test.for([
    ["a removed block", (before, after) => before.part?.length === 2 && after.part?.length === 1],
    ["unknown blocks", (_, after) => after.part?.$unknown],
    ["an unknown element", (_, after) => after.words?.[1]?.$unknown],
    ["a collection that appears as unknown", (before, after) => !before.words && after.words?.$unknown],
  ])("%s", ([, matches]) => {
    expect(updatesIn(cases).some(([before, after]) => matches(before, after))).toBe(true);
  });

  test("mostly updates of one attribute", () => {
    const changed = updatesIn(cases).map((pair) => {
      const [before, after] = configsIn([{ steps: pair.map((config) => ({ config })) }]);
      return Object.keys({ ...before, ...after }).filter(
        (name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]),
      );
    });
    expect(changed.filter(({ length }) => length <= 1).length / changed.length).toBeGreaterThan(0.8);
  });
});

test("a schema with millions of paths is explored lazily", async () => {
  const word = { type: "string", optional: true, description: "" };
  let block = makeBlock({ word });
  for (let depth = 0; depth < 12; depth++) {
    const nested = { nesting: "list", block, minItems: 0, maxItems: 0 };
    block = makeBlock({ word }, { and: nested, or: nested, not: nested, all: nested });
  }
  const steps = { import: false, drift: [], handover: false, createBeforeDestroy: false };
  const generator = createGenerator({ type: "test_thing", block, seed: 1, hints: {}, steps, validate: async () => [] });
  for (let count = 0; count < 200; count++) expect(await generator.next()).toBeDefined();
  expect(generator.coverage().attributes).toHaveProperty(["and.or.word"]);
});
