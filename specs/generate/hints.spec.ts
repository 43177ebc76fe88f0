import * as fc from "fast-check";
import { expect, test } from "vitest";
import { resourceConfigs } from "../../src/config/ResourceCase.ts";
import { UsageError } from "../../src/values/UsageError.ts";
import { configsIn, harness, optional, required } from "./support.ts";

const SCHEMA = {
  attributes: {
    name: required(),
    owner: optional(),
    size: optional("number"),
    arn: { type: "string", computed: true },
  },
  blocks: { rule: { nesting: "list", attributes: { weight: required("number"), note: optional() } } },
};
const hinted = (hints, options) => harness(SCHEMA, { hints, ...options });

/** The configs of generated cases as written, and of everything that shrinking offers for the later ones. */
async function everyConfig({ run, shrink }) {
  const cases = await run(120);
  const offered = [];
  for (const sequence of cases.slice(-20)) shrink(sequence, () => true, offered);
  return [...cases, ...offered].flatMap(resourceConfigs);
}

test("fixed values stay as given, at any depth, and null leaves an attribute out", async () => {
  const configs = await everyConfig(
    hinted({ values: { owner: "postgres", "rule.weight": 7, size: null } }, { backend: true }),
  );
  expect(new Set(configs.map(({ owner }) => owner))).toEqual(new Set(["postgres"]));
  expect(
    new Set(
      configsIn([{ steps: configs.map((config) => ({ config })) }]).flatMap(({ rule = [] }) =>
        rule.map(({ weight }) => weight),
      ),
    ),
  ).toEqual(new Set([7]));
  expect(configs.filter((config) => "size" in config)).toEqual([]);
});

test("an arbitrary gives all the values of its attribute, and shrinks them", async () => {
  const { run, shrink } = hinted({ values: { size: fc.integer({ min: 10, max: 500 }).map((n) => n * 2) } });
  const cases = await run(80);
  const sizes = configsIn(cases).map(({ size }) => size);
  expect(sizes.every((size) => size >= 20 && size <= 1000 && size % 2 === 0)).toBe(true);
  expect(new Set(sizes).size).toBeGreaterThan(10);
  const fails = (sequence) => configsIn([sequence]).some(({ size }) => size > 300);
  expect(configsIn([shrink(cases.find(fails), fails)])).toMatchObject([{ size: 302 }]);
});

test("examples are run first, converted as core would, and then varied", async () => {
  const examples = [{ name: "web", size: "5", rule: { weight: 3 } }, { name: "db" }];
  const cases = await hinted({ examples }).run(30);
  expect(configsIn(cases.slice(0, 2))).toEqual([{ name: "web", size: 5, rule: [{ weight: 3 }] }, { name: "db" }]);
  expect(configsIn(cases)).toContainEqual({ name: "web", size: 0, rule: [{ weight: 3 }] });
});

test("references are never changed, hidden or shrunk", async () => {
  const [owner, name] = [{ $ref: "test_role.a.name" }, { $variable: "name" }];
  const configs = await everyConfig(hinted({ examples: [{ owner }], values: { name } }, { backend: true }));
  for (const config of configs) expect(config).toMatchObject({ owner, name });
});

test.for([
  [
    { values: { nmae: "a" } },
    'the path "nmae" matches nothing that a config of test_thing can set; it has name, owner',
  ],
  [{ values: { "rule.wieght": 1 } }, "it has rule.note, rule.weight"],
  [{ values: { "size.a": 1 } }, "size has no attributes"],
  [{ values: { arn: "a" } }, 'the path "arn" matches nothing'],
  [{ values: { name: null } }, "name of test_thing is required"],
  [{ values: { size: "many" } }, "the value for size of test_thing does not fit the schema: expected a number"],
  [
    { examples: [{ name: "a" }, { rule: [{ weight: [] }] }] },
    "example 2 of test_thing does not fit the schema at rule[0].weight",
  ],
  [{ examples: [{ colour: "red" }] }, "at colour: no such attribute"],
  [{ examples: [null] }, "example 1 of test_thing does not fit the schema"],
])("%j is refused", ([hints, message]) => {
  expect(() => hinted(hints)).toThrow(UsageError);
  expect(() => hinted(hints)).toThrow(message);
});
