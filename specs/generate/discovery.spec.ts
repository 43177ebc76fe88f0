import { checkProvider, defineProvider, plugin } from "tfshadow";
import { expect, test } from "vitest";
import { providerBinary } from "../support/binaries.ts";

const errorsOf = (report) => report.findings.filter(({ severity }) => severity === "error");

test("faults behind a shallow crash are found, each once and shrunk, and diffs are told apart by cause", async () => {
  const schema = {
    attributes: {
      hours: { type: "number", required: true },
      shallow: { type: "bool", optional: true },
      note: { type: "string", optional: true },
    },
  };
  const thing = {
    schema,
    create({ config }) {
      if (config.shallow !== null) throw new Error("shallow");
      return { ...config, note: config.note === "" ? null : config.note };
    },
    read: ({ state }) => (state.hours === 0 || state.hours > 2_500_000 ? { ...state, hours: 1 } : state),
  };
  const report = await checkProvider({ provider: defineProvider({ resources: { test_thing: thing } }), seed: 1 });
  const found = errorsOf(report).map(({ rule, case: { steps } }) => [rule, ...steps.map(({ config }) => config)]);
  expect(found).toHaveLength(4);
  expect(found).toEqual(
    expect.arrayContaining([
      ["crash", { hours: 1, shallow: true }],
      ["inconsistent-result", { hours: 1, note: "" }],
      ["perpetual-diff", { hours: 0 }],
      ["perpetual-diff", { hours: 2_562_048 }],
    ]),
  );
});

test("a fault that spoils overlapping outputs from several attributes is one finding", async (context) => {
  const provider = plugin(await providerBinary(context, "time", "0.14.0"));
  const report = await checkProvider({ provider, resources: ["time_offset"], seed: 1, runs: 60 });
  const found = errorsOf(report).filter(({ rule }) => rule === "inconsistent-final-plan");
  expect(found).toMatchObject([{ paths: expect.arrayContaining(["day", "hour"]) }]);
});

test("a released provider's faults are found with no hints", async (context) => {
  const provider = plugin(await providerBinary(context, "time", "0.9.1"));
  const report = await checkProvider({ provider, resources: ["time_static"], seed: 1, runs: 20 });
  expect(errorsOf(report)).toMatchObject([
    { rule: "inconsistent-result", case: { steps: [{ config: { rfc3339: "2100-01-01T00:00:00+00:00" } }] } },
  ]);
});

test("every type of a released provider gets a valid config, with keys and certificates that it can use", async (context) => {
  const provider = plugin(await providerBinary(context, "tls", "4.3.0"));
  const report = await checkProvider({ provider, resources: ["tls_*"], seed: 1, runs: 2 });
  expect(report.resources.map(({ creates }) => creates > 0)).toEqual([true, true, true, true]);
});

test("a third of the sequences on a released provider are random, beside the faults that steer them", async (context) => {
  const provider = plugin(await providerBinary(context, "random", "3.9.0"));
  const report = await checkProvider({ provider, resources: ["random_pet"], seed: 1, runs: 30 });
  const [{ sequences, coverage }] = report.resources;
  expect(errorsOf(report).map(({ path }) => path)).toEqual(expect.arrayContaining(["prefix", "keepers"]));
  expect(coverage.randomSequences).toBeGreaterThanOrEqual(sequences / 3);
});
