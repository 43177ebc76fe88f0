import { beforeAll, expect, test } from "vitest";
import { evaluate } from "../../src/config/evaluate.ts";
import { literalsInHcl } from "../../src/config/hcl/read/literalsInHcl.ts";
import { variablesInHcl } from "../../src/config/hcl/read/variablesInHcl.ts";
import { linksIn } from "../../src/config/linksIn.ts";
import { loadHclParser } from "../../src/hcl/syntax/hclParser.ts";

beforeAll(loadHclParser);

const UNKNOWN = { $unknown: {} };
const type = ["object", { id: "string", ports: ["list", "number"] }];
const nodes = {
  "thing.made": { $type: type, $value: { id: "m", ports: [80, 443] } },
  "thing.planned": { $type: type, $value: { id: UNKNOWN, ports: UNKNOWN } },
  "thing.many": { $type: ["list", type], $value: ["a", "b"].map((id) => ({ id, ports: [] })) },
  "thing.waiting": { $type: "dynamic", $value: UNKNOWN },
};
const bindings = {
  prefix: "tfs1abcdef",
  variable: (name) => `value of ${name}`,
  node: (address) => nodes[address],
  index: 1,
  each: { key: "k", value: { size: 2 } },
  self: nodes["thing.made"],
};
const dynamic = (forEach, content, iterator = "port") => ({ $dynamic: { forEach, iterator, content } });

test.for([
  ['"${self.id} ${thing.many[count.index].id} ${each.key}${each.value.size} ${var.a}"', "m b k2 value of a"],
  ['upper("{{unique}}")', "TFS1ABCDEF"],
  ["toset(thing.many[*].id)", { $type: ["set", "string"], $value: ["a", "b"] }],
  ['{ "$ref" = upper(thing.planned.id), size = length([thing.planned.id]) }', { $$ref: UNKNOWN, size: 1 }],
  ["thing.waiting[0].id", UNKNOWN],
])("%s evaluates to %j", ([$hcl, value]) => {
  expect(evaluate({ $hcl }, bindings)).toEqual(value);
});

test("a failure names the place of its expression", () => {
  const input = { rule: [{ port: { $hcl: "thing.many[2].id" } }] };
  expect(() => evaluate(input, bindings)).toThrow("rule[0].port: thing.many has no such instance");
});

test("dynamic blocks are spliced into their list, and inner ones see the outer iterator", () => {
  const inner = dynamic(["x"], { name: { $hcl: '"${port.key}:${port.value}:${tag.value}"' } }, "tag");
  const input = [{ first: true }, dynamic({ $ref: "thing.made.ports" }, { tag: [inner] }), dynamic([], {})];
  expect(evaluate(input, bindings)).toEqual([
    { first: true },
    { tag: [{ name: "0:80:x" }] },
    { tag: [{ name: "1:443:x" }] },
  ]);
});

test("a list of blocks is unknown as a whole while a collection is", () => {
  const input = [{ port: 1 }, dynamic({ $ref: "thing.planned.ports" }, { port: { $hcl: "port.value" } })];
  expect(evaluate(input, bindings)).toEqual({ $unknown: [{ port: 1 }, { port: UNKNOWN }] });
});

test.for([
  ['upper(thing.a.tags["k"])', [{ target: "thing.a", path: ["tags", { key: "k" }] }]],
  ["upper(data.thing.a[1].id)", [{ target: "data.thing.a", instance: 1, path: ["id"] }]],
  ["thing.a[each.key].rule[*].id", [{ target: "thing.a", instance: { select: "*" }, path: ["rule"] }]],
  ["length(thing.a) + length(thing.a)", [{ target: "thing.a", instance: { select: "*" }, path: [] }]],
  [
    "try(thing.a.absent, local.b[0])",
    [
      { target: "thing.a", path: [] },
      { target: "local.b", path: ["value"] },
    ],
  ],
  [
    "self.size + count.index",
    [
      { target: "self", path: ["size"] },
      { target: "count.index", path: [] },
    ],
  ],
  ["[for thing in var.a : thing.id]", []],
])("%s has the links %j", ([$hcl, links]) => {
  expect(linksIn({ $hcl }).map(({ link }) => link)).toEqual(links);
});

test("an iterator is no link inside its block, and only there", () => {
  const input = [dynamic({ $hcl: "port.all.ids" }, { id: { $hcl: "port.value.id" } })];
  expect(linksIn(input)).toEqual([{ link: { target: "port.all", path: ["ids"] }, path: [0, "$dynamic", "forEach"] }]);
});

test.for([
  [{ $hcl: "1 +" }, "a: syntax error"],
  [{ $hcl: "1\nb = 2" }, "a: syntax error: expected one expression"],
  [{ $hcl: 'file("a")' }, "a: the function file is outside the subset"],
  [{ $hcl: "bare" }, "a: missing reference: nothing declares bare"],
  [dynamic([], {}), "a: $dynamic must stand in a list"],
])("%j cannot be linked", ([a, message]) => {
  expect(() => linksIn({ a })).toThrow(message);
});

test("the variables and the literal text of an expression are listed", () => {
  const text = 'jsonencode({ password = "s3cret-${var.a}", other = thing.a.tags["key"], again = [var.a, var.b] })';
  expect(variablesInHcl(text)).toEqual(["a", "b"]);
  expect(literalsInHcl(text)).toEqual(["s3cret-"]);
});
