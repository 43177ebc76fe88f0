import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readDiagnostic } from "../../src/constraints/reading/readDiagnostic.ts";
import { splitDiagnostic, wholeText } from "../../src/constraints/reading/splitDiagnostic.ts";
import { configsIn, error, harness, required } from "./support.ts";

const { diagnostics } = JSON.parse(readFileSync(new URL("../../fixtures/diagnostics.json", import.meta.url), "utf8"));

describe("a diagnostic of a real provider is split and read", () => {
  test.for(diagnostics.map((one, index) => [`${index} ${one.type}`, one]))("%s", ([, diagnostic]) => {
    const isPlaced = diagnostic.path.length > 0;
    const complaints = isPlaced ? [{ text: wholeText(diagnostic) }] : splitDiagnostic(diagnostic, () => false);
    const faults = complaints.map(({ field, text }) => {
      const reading = readDiagnostic(text);
      const formats = reading.formats?.map(({ id }) => id);
      return { field, reason: isPlaced ? undefined : text, reading: { ...reading, formats } };
    });
    expect(faults).toEqual(diagnostic.faults);
  });
});

/** The values that a run sends, where validation takes only those that pass `isValid`. */
async function sent(type, isValid, wording) {
  const validate = ({ x }) => [!isValid(x) && error("x", wording.replace("VALUE", x))];
  const { run, validated } = harness({ x: required(type) }, { validate });
  const accepted = new Set(configsIn(await run(25)).map(({ x }) => x));
  return { accepted: [...accepted].sort(), refused: validated.filter(({ x }) => !isValid(x)).length };
}

test.for([
  ["x must be 128, 192 or 256", "number", [128, 192, 256]],
  ["x can only be 6 or 8", "number", [6, 8]],
  ["x must be one of: Read Only, Read Write", "string", ["Read Only", "Read Write"]],
  ["x should be at least one of 'insert, update'", "string", ["insert", "update"]],
  ["x must be warm or cold", "string", ["cold", "warm"]],
])("%s is a list", async ([wording, type, values]) => {
  expect((await sent(type, (x) => values.includes(x), wording)).accepted).toEqual(values);
});

test("a range that is ruled out is kept out of", async () => {
  const { accepted, refused } = await sent("number", (x) => !(x >= 1 && x <= 1024), "x must not be between 1 and 1024");
  expect(accepted).toEqual(expect.arrayContaining([0, 1025]));
  expect(refused).toBe(1);
});

test("a standard message is not misled by the value that it quotes", () => {
  expect(readDiagnostic('expected x to not be any of [a b], got expected y to be one of ["c"], got d')).toEqual({
    exact: true,
  });
});

test.for([
  ["a list", "string", (x) => x === "abcdefgh", "x must be one of those registered today"],
  ["a range", "number", (x) => x === 100, "x of plan 7 must be between 2000 and 3000 cents"],
  ["a format", "string", (x) => x === "abcdefgh", "x is refused by the hostname service"],
])("a guess at %s is withdrawn when it does not help", async ([, type, isValid, wording]) => {
  expect((await sent(type, isValid, wording)).accepted).toHaveLength(1);
});
