import { expect, test } from "vitest";
import { UsageError } from "../../src/values/UsageError.ts";
import { holding, read } from "./read.ts";

const inside = (body) => `resource "thing" "it" {\n${body}\n}`;
const chain = (length, first, next) =>
  `locals {\nl0 = ${first}\n${Array.from({ length }, (_, at) => `l${at + 1} = ${next.replaceAll("X", `local.l${at}`)}\n`).join("")}}`;

async function messageOf(text) {
  const error = await read(text).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  return error.message;
}

test.for([
  ['\nmodule "m" {}', "main.tf:2: the block module is outside the subset of HCL that tfshadow reads"],
  [holding("[\n  timestamp()]"), "main.tf:3: the function timestamp is outside"],
  [holding("provider::demo::f(1)"), "main.tf:2: the function provider::demo::f is outside"],
  [holding('replace(thing.a.id, "/(a+)+$/", "")'), "main.tf:2: replace with a regular expression is outside"],
  [holding("file(thing.a.path)"), "main.tf:2: file of a path that is not a constant string is outside"],
  [inside('provisioner "remote-exec" {}'), 'main.tf:2: provisioner "remote-exec" is outside'],
  [inside('provisioner "local-exec" {\nwhen = destroy\n}'), "main.tf:3: when in a provisioner block is outside"],
  [inside("lifecycle {\nprecondition {}\n}"), "main.tf:3: precondition in a lifecycle block is outside"],
  ['provider "demo" {\nhost = "${var.host}:1"\n}', "main.tf:2: a provider setting that is neither a constant nor"],
  [holding("1 +* 2"), "main.tf:2: syntax error"],
  ['resource "thing" "it" {\n  a = 1\n', "main.tf:2: syntax error: the text ends too early"],
  [inside("a = 1 b = 2"), "main.tf:2: syntax error: b must start a new line"],
  [inside("a = 1\na = 2"), "main.tf:3: a is set twice"],
  [inside("a = []\na {}"), "main.tf:3: a is written both as this block and in another form"],
  [inside("count = 1\nfor_each = {}"), "main.tf:3: count and for_each exclude each other"],
  [inside('dynamic "a" {}'), "main.tf:2: a dynamic block needs for_each and one content block"],
  [inside("depends_on = thing.a"), "main.tf:2: depends_on takes a list in brackets"],
  [`${inside("")}\n${inside("")}`, "main.tf:4: thing.it is already declared at main.tf:1"],
  ['resource "thing" {}', "main.tf:1: resource takes 2 labels, not 1"],
  ['resource "thing" "a.b" {}', 'main.tf:1: "a.b" is not a valid name'],
  ['resource "local" "a" {}', "main.tf:1: local cannot be the type of a resource"],
  ['# old\rresource "thing" "it" {}\r', "main.tf:1: lines must end with LF or CRLF"],
  ["a = 1", "main.tf:1: a is set outside any block"],
  ["locals {\na = local.b\nb = local.a\n}", /^main.tf:\d: local.[ab] depends on itself$/],
  ['variable "a" {\ntype = number\ndefault = "x"\n}', "main.tf:3: expected a number, found a string"],
  [holding('upper("a", "b")'), "main.tf:2: upper: expected at most 1 arguments, found 2"],
])("%j is refused: %s", async ([text, message]) => {
  expect(await messageOf(text)).toMatch(message);
});

test.for([
  'tonumber("hunter2")',
  'jsondecode("hunter2")',
  '{ a = 1 }["hunter2"]',
  'format("%d", "hunter2")',
  'format("hunter2%z", 1)',
])("the message for %s shows no value", async (expression) => {
  expect(await messageOf(holding(expression))).not.toContain("hunter2");
});

test.for([
  ["parentheses", holding(`${"(".repeat(5000)}1${")".repeat(5000)}`), "100 levels deep"],
  ["splats", holding(`[1]${"[*]".repeat(5000)}`), "10 splats"],
  ["a range", holding("range(1e9)"), "1024 numbers"],
  ["a width", holding('format("%999999999s", "a")'), "16777216 characters"],
  ["text that doubles", chain(60, '"a"', '"${X}${X}"'), "16777216 characters"],
  ["a tuple that doubles", chain(60, "1", "[X, X]"), "16777216 characters"],
  ["a tuple that deepens", chain(200, "1", "[X]"), "100 levels deep"],
  ["a number that is squared", chain(60, "3", "X * X"), "1000 digits"],
  ["loops inside a try", holding("try([for a in range(1000) : [for b in range(1000) : a / 7]], 1)"), "4194304 steps"],
  ["a file", "#".repeat(2 ** 23 + 1), "8388608 characters"],
])("%s past the limit is refused", async ([, text, limit]) => {
  expect(await messageOf(text)).toMatch(new RegExp(`^main.tf:\\d+: .*${limit}.*, which is the limit$`));
});

test("the parser gives up on a long text that is all mistakes", async () => {
  expect(await messageOf('a = = { ] " ${ '.repeat(30_000))).toMatch("main.tf:1: syntax error");
});

test("a long chain of locals is within the limits", async () => {
  const { configuration } = await read(`${chain(5000, "0", "X + 1")}\n${holding("local.l5000")}`);
  expect(configuration).toEqual({ "thing.it": { config: { value: 5000 } } });
});
