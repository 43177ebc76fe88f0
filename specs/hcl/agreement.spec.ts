import { expect, test } from "vitest";
import { tofuBinary } from "../support/binaries.ts";
import { compareWithTofu } from "./compareWithTofu.ts";
import { generateExpressions } from "./expressions.ts";

const having = (results, verdict) => results.filter((result) => result.verdict === verdict);

test("generated expressions have OpenTofu's values, types, unknowns and errors", async (context) => {
  const results = await compareWithTofu(await tofuBinary(context), generateExpressions(1, 500));
  expect(having(results, "differs")).toEqual([]);
  expect(having(results, "same value").length).toBeGreaterThan(250);
  expect(having(results, "same error").length).toBeGreaterThan(50);
  expect(having(results, "same unknowns, then value").length).toBeGreaterThan(50);
  expect(having(results, "known later").length).toBeLessThan(10);
});

test("forms that the grammar misreads, and exact arithmetic, come out as in OpenTofu", async (context) => {
  const results = await compareWithTofu(await tofuBinary(context), [
    "true ? false : true ? 1 : 2",
    "false ? 1 : false ? 2 : true ? 3 : 4",
    "1 + 2 * -terraform_data.one.input.number - 4 % 3",
    "!terraform_data.one.input.flag == false && 1 < 2 || false",
    "2e3 + 1E-2",
    "0.1 + 0.2",
    "1 / 3",
    "9007199254740993 * 9007199254740993",
    '"  # ${ /* a comment */ 1 } // "',
    '"$$${var.text} %%%{ $${var.text}"',
    '"${"$"}${var.given} ${"$"}{{unique}} ${"%"}{"',
    '"a\nb"',
    '"${}"',
    "0x10",
    "true && null",
    "false || null",
    '[for v in toset([{ n = 10, s = "b" }, { n = 9, s = "b" }, { n = 10, s = "a b" }, { n = 10, s = "a" }]) : v]',
    'format("%v %v %v", 1234567, 1e21, 0.00001)',
    "{ a.b = 1 }",
    "<<E\nE\n",
    "<<E \na\nE\n",
    "<<E\na\nE  \n",
    "<<E\n Each\n\n  $\nE\n",
    "<<-E\n    a\n\n      ${var.given}\n  \n    b\n  E\n",
    "<<-E\n  %{ for v in var.given_list ~}\n    - ${v}\n  %{ endfor ~}\n  E\n",
    'terraform_data.one["input"].text',
    "terraform_data.keyed.a.input",
    'var.given == "" ? var.none : var.none',
  ]);
  expect(results.filter(({ verdict }) => !verdict.startsWith("same"))).toEqual([]);
});
