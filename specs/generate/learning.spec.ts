import { createPrivateKey, X509Certificate } from "node:crypto";
import { describe, expect, test } from "vitest";
import { configsIn, error, harness, optional, required } from "./support.ts";

const between = (value, min, max) => typeof value === "number" && value >= min && value <= max;

describe("a refused value is repaired", () => {
  test.for([
    ["SDKv2 enum", "string", (v) => ["ON", "OFF"].includes(v), 'expected x to be one of ["ON" "OFF"], got VALUE'],
    ["old SDKv2 enum", "string", (v) => v === "on", "expected x to be one of [on off], got VALUE"],
    ["Framework enum", "string", (v) => v === "P 2", 'Attribute x value must be one of: ["P 1" "P 2"], got: "VALUE"'],
    ["enum in prose", "string", (v) => v === "cold", "invalid x. Valid values are hot, warm or cold."],
    ["number enum", "number", (v) => v === 16, 'Attribute x value must be one of: ["8" "16"], got: VALUE'],
    ["SDKv2 range", "number", (v) => between(v, 700, 900), "expected x to be in the range (700 - 900), got VALUE"],
    ["Framework range", "number", (v) => between(v, -9, -7), "Attribute x value must be between -9 and -7, got: VALUE"],
    ["minimum", "number", (v) => v >= 777, "expected x to be at least (777), got VALUE"],
    ["exclusive bound", "number", (v) => v > 7777, "x must be greater than 7777"],
    ["multiple", "number", (v) => v > 0 && v % 77 === 0, "expected x to be divisible by 77, got: VALUE"],
    [
      "length",
      "string",
      (v) => between(v.length, 41, 43),
      "expected length of x to be in the range (41 - 43), got VALUE",
    ],
    [
      "negated length",
      "string",
      (v) => between(v.length, 41, 43),
      '"x" cannot be less than 41 or longer than 43 characters',
    ],
    [
      "SDKv2 pattern",
      "string",
      (v) => /^v\d{3}-[A-F]+$/.test(v),
      String.raw`expected value of x to match regular expression "^v\\d{3}-[A-F]+$", got VALUE`,
    ],
    [
      "Framework pattern",
      "string",
      (v) => /^sg-[a-f]{5}$/.test(v),
      "Attribute x value must match regular expression '^sg-[a-f]{5}$', got: VALUE",
    ],
    ["prefix", "string", (v) => v.startsWith("alias:"), '"x" must begin with "alias:"'],
    ["example", "string", (v) => /^\d+Gi$/.test(v), "x must be a quantity, e.g. 10Gi"],
    ["timestamp", "string", (v) => /^\d{4}-.*T/.test(v), 'expected "x" to be a valid RFC3339 date, got "VALUE"'],
    ["CIDR", "string", (v) => /^[\d.]+\/\d+$/.test(v), '"VALUE" is not a valid CIDR block'],
    ["UUID", "string", (v) => /^[\da-f-]{36}$/.test(v), 'expected "x" to be a valid UUID, got VALUE'],
    ["unexplained format", "string", (v) => v.startsWith("arn:"), "invalid value for x"],
    ["list size", ["set", "string"], (v) => v.length >= 3, "Attribute x set must contain at least 3 elements, got: 1"],
    [
      "list element",
      ["list", "string"],
      (v) => v.every((one) => one === "up"),
      'expected x.0 to be one of ["up"], got a',
    ],
    [
      "map key",
      ["map", "bool"],
      (v) => Object.keys(v).every((key) => key === "JOB"),
      'expected x to be one of ["JOB"], got k',
    ],
  ])("%s", async ([, type, isValid, wording]) => {
    const { run, errorsOf } = harness(
      { x: required(type) },
      { validate: ({ x }) => [!isValid(x) && error("x", wording.replace("VALUE", x))] },
    );
    const configs = configsIn(await run(20));
    expect(configs.length).toBeGreaterThanOrEqual(20);
    expect(configs.flatMap(errorsOf)).toEqual([]);
  });
});

describe("rules between attributes are learnt once", () => {
  const count = (config) => [config.left_side, config.right_side].filter((one) => one !== null).length;
  test.for([
    [
      "SDKv2 exactly one",
      (c) => count(c) === 1,
      "left_side",
      (c) =>
        count(c) === 0
          ? '"left_side": one of `left_side,right_side` must be specified'
          : '"left_side": only one of `left_side,right_side` can be specified, but `left_side,right_side` were specified.',
    ],
    ["SDKv2 conflict", (c) => count(c) < 2, "left_side", () => '"left_side": conflicts with right_side'],
    [
      "SDKv2 required with",
      (c) => c.left_side === null || count(c) === 2,
      "left_side",
      () => '"left_side": all of `left_side,right_side` must be specified',
    ],
    [
      "Framework exactly one",
      (c) => count(c) === 1,
      "left_side",
      () => "No attribute specified when one (and only one) of [left_side.<.right_side] is required",
    ],
    [
      "Framework at least one",
      (c) => count(c) > 0,
      "",
      () => "At least one of these attributes must be configured: [left_side,right_side]",
    ],
    [
      "Framework conflict",
      (c) => count(c) < 2,
      "left_side",
      () => 'Attribute "right_side" cannot be specified when "left_side" is specified',
    ],
    [
      "Framework also requires",
      (c) => c.left_side === null || count(c) === 2,
      "left_side",
      () => 'Attribute "right_side" must be specified when "left_side" is specified',
    ],
    [
      "Framework together",
      (c) => count(c) !== 1,
      "",
      () => "These attributes must be configured together: [left_side,right_side]",
    ],
  ])("%s", async ([, isValid, path, wording]) => {
    const { run, errorsOf, validated } = harness(
      { left_side: optional(), right_side: optional(), other: optional("number") },
      { validate: (config) => [!isValid(config) && error(path, wording(config))] },
    );
    const configs = configsIn(await run(150));
    expect(configs.flatMap(errorsOf)).toEqual([]);
    expect(configs.some((config) => "left_side" in config)).toBe(true);
    expect(configs.some((config) => "right_side" in config)).toBe(true);
    expect(validated.filter((config) => errorsOf(config).length > 0).length).toBeLessThanOrEqual(2);
  });
});

test("a block that only a validator requires is added, and a value inside a set of blocks is repaired", async () => {
  const schema = { blocks: { rule: { nesting: "set", attributes: { effect: required(), note: required() } } } };
  const validate = ({ rule }) => [
    rule.length === 0 &&
      error(
        "rule",
        "Invalid Block",
        "Block rule must have a configuration value as the provider has marked it as required",
      ),
    ...rule.map(
      ({ effect }) => effect !== "deny" && error("rule", `expected effect to be one of ["deny"], got ${effect}`),
    ),
  ];
  const [first] = configsIn(await harness(schema, { validate }).run(1));
  expect(first).toEqual({ rule: [{ effect: "deny", note: "a" }] });
});

test("words of a rule that the config does not break teach no rule", async () => {
  const wording = "At least one attribute out of [upper,lower] must be specified as true";
  const validate = ({ upper, lower }) => [upper === false && lower === false && error("upper", wording)];
  const configs = configsIn(await harness({ upper: optional("bool"), lower: optional("bool") }, { validate }).run(80));
  expect(configs.slice(-60)).toContainEqual({});
});

test("a number that must cover others is raised with them", async () => {
  const validate = ({ length, min_upper }) => [
    length < min_upper && error("length", `Attribute length value must be at least sum of min_upper, got: ${length}`),
  ];
  const configs = configsIn(
    await harness({ length: required("number"), min_upper: optional("number") }, { validate }).run(60),
  );
  expect(configs).toContainEqual({ length: 256, min_upper: 256 });
});

test("an ID that is a path is taken from the error only when nothing is applied", async () => {
  const id = "/tenants/one/groups/two";
  const validate = ({ group_id }) => [group_id !== id && error("group_id", `Expected an ID that matched:\n> ${id}`)];
  const first = async (validateOnly) =>
    configsIn(await harness({ group_id: required() }, { validate, validateOnly }).run(1));
  expect(await first(true)).toEqual([{ group_id: id }]);
  expect(await first(false)).toEqual([]);
});

test("what only an apply refuses is learnt too", async () => {
  const isKey = (text) => text.startsWith("-----BEGIN EC PRIVATE KEY");
  const apply = ({ material }) => [!isKey(material) && error("", 'failed to decode private key PEM of "material"')];
  const { run } = harness({ material: required(), note: required(), size: optional("number") }, { apply });
  const later = configsIn((await run(60)).slice(10));
  expect(later.filter(({ material }) => isKey(material)).length / later.length).toBeGreaterThan(0.7);
});

test("keys and certificates are real, belong together, and follow from the seed", async () => {
  const first = async (seed) =>
    configsIn(await harness({ private_key_pem: required(), ca_cert_pem: required() }, { seed }).run(1))[0];
  const config = await first(1);
  const certificate = new X509Certificate(config.ca_cert_pem);
  expect(certificate.checkPrivateKey(createPrivateKey(config.private_key_pem))).toBe(true);
  expect((await first(2)).private_key_pem).not.toBe(config.private_key_pem);
  expect(await first(1)).toEqual(config);
});

test("with nothing valid, it gives up and names the rejection and the override", async () => {
  const { run, generator, validated } = harness(
    { token: required(), note: optional() },
    { validate: () => [error("token", "the token is not one of ours")] },
  );
  expect(await run(5)).toEqual([]);
  expect(validated.length).toBeLessThanOrEqual(150);
  expect(generator.coverage().rejection).toMatchObject({
    path: "token",
    message: "the token is not one of ours",
    override: expect.stringContaining('values: { "token"'),
  });
});

test("the override never names the id that SDKv2 adds", async () => {
  const id = { type: "string", optional: true, computed: true };
  const { run, generator } = harness({ id, policy: required() }, { validate: () => [error("id", 'invalid key "id"')] });
  await run(1);
  expect(generator.coverage().rejection.override).toContain("examples");
});

test("an optional attribute with no valid value is left out, and shows as never exercised", async () => {
  const { run, generator } = harness(
    { token: optional(), note: optional() },
    { validate: ({ token }) => [token !== null && error("token", "the token is not ours")] },
  );
  expect(await run(100)).toHaveLength(100);
  const { token, note } = generator.coverage().attributes;
  expect(token).toEqual({ set: 0, change: 0, unset: 0, unknown: 0 });
  expect(Math.min(...Object.values(note))).toBeGreaterThan(0);
});
