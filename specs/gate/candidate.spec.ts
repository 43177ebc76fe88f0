import { checkProvider, formatReport, plugin, Rejection } from "tfshadow";
import { defineProvider } from "tfshadow";
import { describe, expect, test } from "vitest";
import { caseOf, smallSchema } from "../../fixtures/storeProvider.ts";
import { providerBinary } from "../support/binaries.ts";
import { errorsOf } from "../support/run.ts";

const { attributes } = smallSchema;
const release = {
  schema: smallSchema,
  create: ({ planned }) => ({ ...planned, id: "1" }),
  update: ({ planned }) => planned,
};
const build = (changes = {}, name = "a build") => ({
  ...defineProvider({ resources: { store_item: { ...release, ...changes } } }),
  name,
});
const withAttributes = (changed) => ({
  schema: { attributes: Object.fromEntries(Object.entries({ ...attributes, ...changed }).filter(([, one]) => one)) },
});
const gate = (changes, options = {}) =>
  checkProvider({ provider: build(), shadow: build(changes), seed: 1, runs: 60, ...options });
const refuse = (message) => Promise.reject(new Rejection(message));

test.each([
  ["the same build", {}],
  ["an added optional attribute", withAttributes({ colour: { type: "string", optional: true } })],
  [
    "an added computed attribute that refresh fills in",
    {
      ...withAttributes({ arn: { type: "string", computed: true } }),
      create: ({ planned }) => ({ ...planned, id: "1", arn: "x" }),
      update: ({ planned }) => ({ ...planned, arn: "x" }),
      read: ({ state }) => ({ ...state, arn: "x" }),
    },
  ],
  ["a new schema version with a faithful upgrade", { version: 1, upgrade: ({ state }) => state }],
])("%s gives no finding", async (_, changes) => {
  const report = await gate(changes);
  expect(report.findings, formatReport(report)).toEqual([]);
  expect(report.resources[0].applies).toBeGreaterThan(60);
});

test("a state that cannot be loaded is an upgrade error", async () => {
  const { findings } = await gate({
    version: 1,
    upgrade: ({ state }) => (state.size === 0 ? refuse("size 0") : state),
  });
  expect(findings.filter(({ rule }) => rule === "upgrade-error")).toMatchObject([
    { output: "size 0", case: { steps: [{ config: { size: 0 } }] } },
  ]);
});

test("a replacement ranks above an update, and each names its attribute", async () => {
  const { findings } = await gate({
    version: 1,
    upgrade: ({ state }) => (state.size === 0 ? { ...state, name: "other" } : { ...state, labels: null }),
  });
  const diffs = findings.filter(({ rule }) => rule === "upgrade-diff").map(({ action, path }) => `${action} ${path}`);
  expect(diffs).toEqual(["replace name", "update labels"]);
  expect(findings[0].action).toBe("replace");
});

test("a config that only the candidate refuses, and a value that only it changes, are mismatches", async () => {
  expect(
    errorsOf(
      await gate({
        validate: ({ size }) => size === 0 && Promise.reject(new Rejection("too small", { path: "size" })),
      }),
    ),
  ).toContain("shadow-mismatch size");
  expect(errorsOf(await gate({ read: ({ state }) => ({ ...state, id: "renumbered" }) }))).toEqual([
    "shadow-mismatch id",
  ]);
});

test("a counter is masked and listed", async () => {
  let count = 0;
  const counting = {
    ...withAttributes({ reads: { type: "number", computed: true, stable: true } }),
    create: ({ planned }) => ({ ...planned, id: "1", reads: 0 }),
    read: ({ state }) => ({ ...state, reads: ++count }),
  };
  const report = await gate(counting, { provider: build(counting) });
  expect(report.findings).toEqual([]);
  expect(report.resources[0].masked).toEqual(["reads"]);
});

describe("a handover", () => {
  const steps = [{ name: "a" }, { op: "handover" }, { name: "a", size: 1 }];

  test("runs the candidate's update and destroy on old state; without one it never applies", async () => {
    const log = [];
    const changes = { update: ({ planned }) => (log.push("update"), planned), delete: () => log.push("delete") };
    await gate(changes, { cases: [caseOf(steps[0], steps[2])], runs: 1 });
    expect(log).toEqual([]);
    await gate(changes, { cases: [caseOf(...steps)], runs: 1 });
    expect(log).toEqual(["update", "delete"]);
  });

  test("is generated, and shows what breaks only there", async () => {
    expect(errorsOf(await gate({ update: () => null.size }))).toEqual(["crash"]);
    expect(errorsOf(await gate({ update: () => refuse("no longer") }))).toEqual(["shadow-mismatch"]);
  });
});

test("a fault of the release is shown apart and fails nothing, even if the candidate shares it", async () => {
  const faulty = { update: ({ planned }) => ({ ...planned, size: 7 }) };
  const report = await gate(faulty, { provider: build(faulty) });
  expect(report.ok).toBe(true);
  expect(report.findings).toEqual([]);
  expect(errorsOf({ findings: report.releaseFindings })).toEqual(["inconsistent-result size"]);
});

test("of several releases, the one whose state fails is named", async () => {
  const provider = [build({}, "v1"), build({ version: 1 }, "v2")];
  const { findings } = await gate(
    { version: 2, upgrade: ({ version, state }) => (version === 1 ? state : refuse("too old")) },
    { provider, runs: 1 },
  );
  expect(findings.map(({ rule, release: from }) => `${rule} ${from}`)).toEqual(["upgrade-error v1"]);
});

test.each([
  [withAttributes({ size: undefined }), "size removed"],
  [withAttributes({ size: { type: "string", optional: true } }), "size type changed"],
  [withAttributes({ size: { type: "number", required: true } }), "size required"],
  [withAttributes({ zone: { type: "string", required: true } }), "zone required"],
  [withAttributes({ size: { type: "number", computed: true } }), "size no longer settable"],
  [withAttributes({ id: { type: "string", optional: true } }), "id no longer computed"],
  [{ schema: { attributes, blocks: { rule: { nesting: "list", maxItems: 1 } } } }, "rule limits tightened"],
])("a breaking change of schema is found without a sequence (%#)", async (changes, expected) => {
  const blocks = { rule: { nesting: "list" } };
  const { findings } = await gate(
    { schema: { blocks, ...changes.schema } },
    { provider: build({ schema: { attributes, blocks } }), runs: 1 },
  );
  expect(findings.filter(({ rule }) => rule === "schema-change").map(({ path, cause }) => `${path} ${cause}`)).toEqual([
    expected,
  ]);
});

test("a type that is gone is a breaking change", async () => {
  expect(errorsOf(await gate({}, { shadow: defineProvider({ resources: { other: release } }), runs: 1 }))).toEqual([
    "schema-change",
  ]);
});

test("generation alone finds that random 3.4.1 loses min_upper, across SDKs, and that 3.4.3 does not", async (context) => {
  const random = async (version) => plugin(await providerBinary(context, "random", version));
  const against = async (version) =>
    errorsOf(
      await checkProvider({
        provider: await random("3.1.0"),
        shadow: await random(version),
        resources: ["random_string"],
        seed: 1,
        runs: 60,
      }),
    );
  expect(await against("3.4.1")).toContain("upgrade-diff min_upper");
  expect(await against("3.4.3")).not.toContain("upgrade-diff min_upper");
});
