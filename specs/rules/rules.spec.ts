import { describe, expect, test } from "vitest";
import { decodeValue } from "../../src/plugin/decodeValue.ts";
import { encodeValue } from "../../src/plugin/encodeValue.ts";
import { defineBlock } from "../../src/provider/defineBlock.ts";
import { compatibilityViolations } from "../../src/rules/compatibilityViolations.ts";
import { planViolations } from "../../src/rules/planViolations.ts";
import { writeOnlyViolations } from "../../src/rules/replyViolations.ts";
import { decideAction } from "../../src/terraform/decideAction.ts";
import { normalizeRead } from "../../src/terraform/normalizeRead.ts";
import { proposeNew } from "../../src/terraform/proposeNew.ts";
import { convert } from "../../src/values/convert.ts";
import { formatPath } from "../../src/values/Path.ts";
import { toConfig } from "../../src/values/toConfig.ts";

const _ = { $unknown: {} };
const optional = (type = "string", flags = {}) => ({ type, optional: true, ...flags });
const computed = optional("string", { computed: true });
const pair = { a: optional(), b: computed };
const typed = ($type, $value) => ({ $type, $value });

// Each schema has one member, `x`, and each value is that member's.
const attribute = (definition) => defineBlock({ attributes: { x: definition } });
const nested = (nesting, attributes = pair) => attribute({ nesting, optional: true, attributes });
const blocks = (nesting, attributes = pair) => defineBlock({ blocks: { x: { nesting, attributes } } });
const object = (block, x) => convert(block.type, { x }, "reply");
const paths = (violations) => violations.map(({ path }) => formatPath(path));
const table = (name, rows, check) => describe(name, () => test.for(rows)("%s", ([, ...row]) => check(...row)));

table(
  "a plan",
  [
    ["may keep the prior value", attribute(optional()), "old", "new", "old", []],
    ["may not keep it once the config is null", attribute(optional()), "old", null, "old", ["x"]],
    ["may not make a known value unknown", attribute(computed), null, "a", _, ["x"]],
    ["may not guess an unknown value", attribute(optional()), null, _, "a", ["x"]],
    ["may not turn empty into null", attribute(optional(["list", "string"])), null, [], null, ["x"]],
    ["may not mix prior and config", attribute(optional(["list", "number"])), [1, 2], [3, 4], [1, 4], ["x"]],
    ["may not drop the type of a null", attribute(optional("dynamic")), null, typed("string", null), null, ["x"]],
    ["is not checked inside a nested set", nested("set"), null, [{ a: "1" }], [{ a: "2" }], []],
    ["is held to a nested set's size", nested("set"), null, [{ a: "1" }], [], ["x"]],
    ["is not held to the size of a set of blocks", blocks("set"), [], [{ a: "1" }], [], []],
    ["is checked by index in a list", blocks("list"), [], [{ a: "1" }], [{ a: "2", b: _ }], ["x[0].a"]],
  ],
  (block, prior, config, planned, expected) => {
    const values = [prior, config, planned].map((x) => object(block, x));
    expect(paths(planViolations(block, ...values))).toEqual(expected);
  },
);

table(
  "a later value",
  [
    ["may be null where it was unknown", attribute(optional()), _, null, []],
    ["must keep a promised prefix", attribute(optional()), { $unknown: { prefix: "p" } }, "q", ["x"]],
    ["must keep an open bound", attribute(optional("number")), { $unknown: { min: [1, false] } }, 1, ["x"]],
    ["may be a smaller set", attribute(optional(["set", "string"])), ["a", _], ["a"], []],
    ["may not be a larger set", attribute(optional(["set", "string"])), [_], ["a", "b"], ["x"]],
    ["may replace an untyped null", attribute(optional("dynamic")), null, "a", []],
    ["may not replace a typed null", attribute(optional("dynamic")), typed("string", null), "a", ["x"]],
    ["may rename a labelled block", blocks("map"), { k: { a: "1" } }, { l: { a: "2" } }, []],
    ["may not rename a nested attribute's key", nested("map"), { k: { a: "1" } }, { l: { a: "1" } }, ["x"]],
  ],
  (block, earlier, later, expected) =>
    expect(paths(compatibilityViolations(block, object(block, earlier), object(block, later)))).toEqual(expected),
);

table(
  "the proposed state",
  [
    ["pairs a list by index", blocks("list"), [{ a: "1", b: "p" }], [{ a: "2" }], [{ a: "2", b: "p" }]],
    [
      "pairs a set by content",
      blocks("set"),
      [{ a: "1", b: "p" }],
      [{ a: "0" }, { a: "1" }],
      [{ a: "0" }, { a: "1", b: "p" }],
    ],
    ["pairs a map by key", nested("map"), { k: { b: "p" } }, { k: {}, l: {} }, { k: { b: "p" }, l: {} }],
  ],
  (block, prior, config, expected) =>
    expect(proposeNew(block, object(block, prior), object(block, config))).toEqual(object(block, expected)),
);

table(
  "a path that requires replacement",
  [
    ["counts where the value changes", nested("list"), [{ a: "1" }], [{ a: "2" }], [0, "a"], "replace"],
    ["does not where it stays", nested("list"), [{ a: "1" }], [{ a: "1", b: _ }], [0, "a"], "update"],
    ["counts inside an unknown", nested("list"), [], _, [0, "a"], "replace"],
    ["is invalid inside a set", nested("set"), [{ a: "1" }], [{ a: "2" }], [0, "a"], "invalid"],
    ["is invalid if an unknown's type lacks it", nested("single"), { a: "1" }, _, ["z"], "invalid"],
    ["is invalid inside an unknown string", attribute(computed), "a", _, [0], "invalid"],
  ],
  (block, prior, planned, path, expected) => {
    const { action, violations } = decideAction(block, object(block, prior), object(block, planned), [["x", ...path]]);
    expect(violations.length > 0 ? "invalid" : action).toBe(expected);
  },
);

test("an unknown value that a refresh returned is never planned as unchanged", () => {
  expect(decideAction(attribute(computed), { x: _ }, { x: _ }, []).action).toBe("update");
});

const secret = { a: optional("string", { writeOnly: true }) };
table(
  "a write-only attribute",
  [
    ["may not be set", nested("map", secret), { k: { a: "1" } }, ['x["k"].a']],
    ["may not be in an unknown element", nested("list", secret), [{}, _], ["x[1].a"]],
    ["may be in an unknown collection", nested("list", secret), _, []],
    [
      "is overlooked in dynamic labelled blocks",
      blocks("map", { ...secret, b: optional("dynamic") }),
      { k: { a: "1" } },
      [],
    ],
    ["may be in an unknown single object", nested("single", secret), _, []],
  ],
  (block, value, expected) => expect(paths(writeOnlyViolations(block, object(block, value)))).toEqual(expected),
);

test("a wholly unknown reply is not blamed on its write-only attributes", () => {
  expect(writeOnlyViolations(attribute(secret.a), _)).toEqual([]);
});

table(
  "a refresh is mended",
  [
    ["from null blocks", blocks("list"), null, []],
    ["from unknown blocks", blocks("set"), _, [{ a: _, b: _ }]],
    ["from one unknown block", blocks("list"), [_], [{ a: _, b: _ }]],
    ["but not in attributes", nested("list"), null, null],
  ],
  (block, value, expected) => expect(normalizeRead(block, object(block, value))).toEqual(object(block, expected)),
);

table(
  "a config",
  [
    ["has an unknown list of blocks as a whole", blocks("list"), { $unknown: [{ a: "1" }] }, _],
    ["has an unknown single block as unknown arguments", blocks("single"), { $unknown: { a: "1" } }, { a: _, b: null }],
    [
      "gives a dynamic list one type",
      attribute(optional(["list", "dynamic"])),
      ["a", 1, null],
      ["a", "1", null].map((one) => typed("string", one)),
    ],
    [
      "gives nested objects one type",
      nested("list", { a: optional("dynamic") }),
      [{ a: 1 }, {}],
      [{ a: typed("number", 1) }, { a: typed("number", null) }],
    ],
  ],
  (block, input, expected) => expect(toConfig(block, { x: input }, "plan").x).toEqual(expected),
);

test("a dynamic list whose elements have no common type is refused", () => {
  const block = attribute(optional(["list", "dynamic"]));
  expect(() => toConfig(block, { x: [1, [1]] }, "plan")).toThrow("x: the elements must all have the same type");
});

test.for([
  ["string", { notNull: true, prefix: "é" }],
  ["number", { min: [0.1, true], max: [{ $number: "100000000000000000000" }, false] }],
  [["set", "bool"], { minLength: 1, maxLength: 300 }],
])("what is promised of an unknown %j goes back to the provider", ([type, $unknown]) => {
  expect(decodeValue(type, { msgpack: encodeValue(type, { $unknown }) })).toEqual({ $unknown });
});
