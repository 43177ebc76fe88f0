import { readFileSync } from "node:fs";
import { join } from "node:path";
import { plugin } from "tfshadow";
import { describe, expect, test, vi } from "vitest";
import { serveProvider } from "../../fixtures/serveProvider.ts";
import { caseOf } from "../../fixtures/storeProvider.ts";
import { addToBaseline } from "../../src/engine/baseline.ts";
import { Scratch } from "../../src/provider/Scratch.ts";
import { errorsOf, project } from "../support/run.ts";
import { build, checked, checkStore, item, refuse } from "./support.ts";

describe("a crash is an error", () => {
  test("though it never shows again", async () => {
    let creates = 0;
    const report = await checkStore(({ create }) => ({ create: (one) => (++creates === 20 ? null.id : create(one)) }), {
      runs: 30,
    });
    expect(report).toMatchObject({ status: 1, findings: [{ rule: "crash", flaky: { failed: 1, runs: 6 } }] });
  });

  test("though it shows only in a process that has served before", async () => {
    const wearing = ({ create }) => {
      let creates = 0;
      return { create: (request) => (++creates > 2 ? null.id : create(request)) };
    };
    expect(errorsOf(await checkStore(wearing, { runs: 30 }))).toEqual(["crash"]);
  });

  test("though only a rerun of another fault shows it", async () => {
    let creates = 0;
    const faulty = ({ create }) => ({ create: (one) => (++creates === 2 ? null.id : { ...create(one), size: 3 }) });
    const report = await checkStore(faulty, { cases: [caseOf({ name: "a" })] });
    expect(errorsOf(report)).toContain("crash");
  });
});

describe("an error that no config is to blame for", () => {
  const failing = (method, message) => (correct) => ({
    [method]: (request) => ((request.planned ?? request).size === 1 ? refuse(message) : correct[method]?.(request)),
  });

  test.each([
    ["create", "No state after create. This is always an issue in the Terraform Provider and should be reported"],
    ["plan", "Value Conversion Error: This is always an error in the provider. Please report"],
    ["update", "Unexpected Identity Change: This is always a problem with the provider and should be reported"],
    ["validate", "This is always a bug\nwith the provider itself"],
  ])("is a finding at %s", async (method, message) => {
    const report = await checkStore(failing(method, message), { runs: 60 });
    expect(errorsOf(report)).toEqual(["provider-error"]);
    expect(report.findings[0]).toMatchObject({ output: message, cause: expect.stringContaining(method) });
  });

  test.each([
    ["a backend's own status is quoted", "create", "Plugin error: rpc error: code = Internal desc = bad size"],
    ["a number does not fit", "validate", "This is always an error in the provider.\nValue 0.1 is not an integer."],
  ])("is no finding where %s", async (_, method, message) => {
    const report = await checkStore(failing(method, message), { runs: 30 });
    expect(report).toMatchObject({ status: 0, findings: [] });
  });

  test("is a finding where the call ends in a gRPC status", async (context) => {
    const inner = await build({ store_item: item }).start({ scratch: new Scratch() });
    const apply = (request) => (request.planned?.size === 0 ? Promise.reject(new Error("no")) : inner.apply(request));
    const served = await serveProvider({ ...inner, apply });
    context.onTestFinished(() => (vi.unstubAllEnvs(), served.close()));
    vi.stubEnv("TF_REATTACH_PROVIDERS", JSON.stringify({ "registry.terraform.io/example/store": served.reattach }));
    const cases = [caseOf({ name: "a", size: 0 })];
    const { findings } = await checked({ provider: plugin("example/store"), cases, ledger: project(context) });
    expect(findings).toMatchObject([{ rule: "provider-error", message: "create failed with gRPC status 13" }]);
  });
});

describe("a baseline", () => {
  const spoiling =
    (changes) =>
    ({ create }) => ({ create: (request) => ({ ...create(request), ...changes }) });
  const cases = [caseOf({ name: "a" })];

  test("must accept every path of a finding, and is given them all", async (context) => {
    const baseline = join(project(context), "baseline.json");
    await addToBaseline(baseline, (await checkStore(spoiling({ labels: {} }), { cases })).findings, "known");
    const worse = spoiling({ labels: {}, size: 1 });
    const report = await checkStore(worse, { cases, baseline });
    expect(errorsOf(report)).toEqual(["inconsistent-result size"]);
    await addToBaseline(baseline, report.findings, "also known");
    expect(JSON.parse(readFileSync(baseline, "utf8")).accepted.map(({ path }) => path)).toEqual(["labels", "size"]);
    expect((await checkStore(worse, { cases, baseline })).status).toBe(0);
  });

  test("that was given a finding in no attribute accepts none in an attribute", async (context) => {
    const baseline = join(project(context), "baseline.json");
    const lost = () => ({ create: () => null });
    await addToBaseline(baseline, (await checkStore(lost, { cases })).findings, "known");
    expect((await checkStore(lost, { cases, baseline })).status).toBe(0);
    expect((await checkStore(spoiling({ size: 1 }), { cases, baseline })).status).toBe(1);
  });
});
