import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeValue } from "../../src/plugin/decodeValue.ts";
import { encodeValue } from "../../src/plugin/encodeValue.ts";
import { convert } from "../../src/values/convert.ts";
import { copy } from "../../src/values/copy.ts";
import { equal } from "../../src/values/equal.ts";
import { escapeKey, unescapeKey } from "../../src/values/escapeKey.ts";
import { toInput } from "../../src/values/Input.ts";
import { parseJson } from "../../src/values/parseJson.ts";
import { fromStateJson, toStateJson } from "../../src/values/stateJson.ts";

const key = fc.oneof(
  fc.constantFrom("__proto__", "constructor", "valueOf", "toString", "$x", "$$unknown", "é", ""),
  fc.stringMatching(/^[a-z]{1,3}$/),
);
const number = fc.oneof(
  fc.integer(),
  fc.bigInt(-(2n ** 70n), 2n ** 70n),
  fc.double({ noNaN: true, min: -1e30, max: 1e30 }),
  fc.constant("0.12345678901234567890123"),
);

/** A type with data for it, in null-prototype objects too, as fast-check makes them by default. */
const { typed } = fc.letrec((tie) => ({
  typed: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      ["string", fc.string({ unit: "binary" })],
      ["number", number],
      ["bool", fc.boolean()],
      ["dynamic", fc.dictionary(key, fc.array(fc.integer()))],
    ),
    fc
      .tuple(fc.constantFrom("list", "set"), tie("typed"))
      .map(([kind, [type, data]]) =>
        JSON.stringify(type).includes("dynamic") ? [type, data] : [[kind, type], fc.array(fc.option(data))],
      ),
    tie("typed").map(([type, data]) =>
      JSON.stringify(type).includes("dynamic") ? [type, data] : [["map", type], fc.dictionary(key, fc.option(data))],
    ),
    fc
      .tuple(tie("typed"), tie("typed"))
      .map(([a, b]) => [["object", { a: a[0], b: b[0] }], fc.record({ a: a[1], b: b[1] })]),
  ),
}));
const values = typed.chain(([type, data]) => data.map((one) => [type, convert(type, toInput(one), "apply")]));
const law = (holds) =>
  fc.assert(
    fc.property(values, ([type, value]) => holds(type, value)),
    { seed: 1, numRuns: 400 },
  );

describe("a canonical value", () => {
  test("equals its copy, which loses nothing", () =>
    law((type, value) => equal(copy(value), value) && toStateJson(type, copy(value)) === toStateJson(type, value)));

  test("survives the wire", () =>
    law((type, value) =>
      equal(decodeValue(type, { msgpack: encodeValue(type, value), json: new Uint8Array() }), value),
    ));

  test("survives the state file", () =>
    law((type, value) => equal(fromStateJson(type, toStateJson(type, value)), value)));

  test("stays as it is when converted again", () => law((type, value) => equal(convert(type, value, "apply"), value)));
});

test.each(["__proto__", "constructor", "$unknown", "$$number", "$constructor", "$other", "plain"])(
  "the key %s comes back as it was",
  (name) => {
    const map = { [escapeKey(name)]: { a: "b" } };
    expect(Object.keys(copy(map)).map(unescapeKey)).toEqual([name]);
    expect(equal(copy(map), map)).toBe(true);
  },
);

test("sets ignore order, and merge what is equal after NFC and as numbers", () => {
  expect(convert(["set", "string"], ["e\u0301", "b", "é"], "apply")).toEqual(["b", "é"]);
  expect(convert(["set", "number"], [10, "1.0", 1, -0, 0, 2], "apply")).toEqual([0, 1, 2, 10]);
  expect(convert(["set", "string"], [{ $unknown: "a" }, { $unknown: "a" }], "plan")).toHaveLength(2);
});

test.each([
  [0.5, "cb3fe0000000000000"],
  [0.1, "a3302e31"],
  ["9007199254740993", "cf0020000000000001"],
  ["9223372036854775808", `b3${Buffer.from("9223372036854775808").toString("hex")}`],
])("%s goes on the wire as core sends it", (given, hex) => {
  expect(Buffer.from(encodeValue("number", convert("number", given, "apply"))).toString("hex")).toBe(hex);
});

describe("JSON that users write", () => {
  test("keeps numbers exact, and may have comments and trailing commas", () => {
    expect(parseJson('// note\r\n{ "n": 9007199254740993, "m": [1e3,], }')).toEqual({
      n: { $number: "9007199254740993" },
      m: [1000],
    });
  });

  test.each([
    ['{"a":1,\n"a":2}', 'line 2: the key "a" appears twice'],
    ['{"a":', "the text ends too early"],
    ["[".repeat(100_000), "nested more than 100 levels"],
    ["1e999999999", "out of range"],
  ])("is refused with the cause (%#)", (text, message) => expect(() => parseJson(text)).toThrow(message));
});
