import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { caseOf } from "../../fixtures/storeProvider.ts";
import { providerBinary } from "../support/binaries.ts";
import { errorsOf, project, tfshadow } from "../support/run.ts";
import { startJsonServer } from "../support/startJsonServer.ts";

const random = (context) => providerBinary(context, "random", "3.9.0");
const emptyPrefix = caseOf("random_pet", { prefix: "" });
const printing = (line) => `#!${process.execPath}\nconsole.log(${JSON.stringify(line)}); setInterval(() => {}, 1000);`;

test("finds the empty prefix of random_pet by itself, shrunk to one step", async (context) => {
  const { status, stdout } = await tfshadow([
    "check",
    await random(context),
    "--resource",
    "random_pet",
    "--seed",
    "1",
    "--runs",
    "40",
  ]);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /error inconsistent-result {2}random_pet\.prefix\n.*\n {2}1\. apply \{ prefix = "" \}\n.*\n +planned: ""\n +applied: null\n/,
  );
  expect(stdout).toMatch(/Rerun: npx tfshadow check \S+ --runs 40 --resource random_pet --seed 1\n/);
});

test("on random_uuid it makes over 100 applies, and reports only a fault that the real CLI shows too", async (context) => {
  const { stdout } = await tfshadow([
    "check",
    await random(context),
    "--resource",
    "random_uuid",
    "--seed",
    "2",
    "--runs",
    "60",
    "--json",
  ]);
  const report = JSON.parse(stdout);
  expect(report.resources).toMatchObject([{ type: "random_uuid", sequences: 60 }]);
  expect(report.resources[0].applies).toBeGreaterThan(100);
  expect(errorsOf(report)).toEqual(["inconsistent-final-plan keepers"]);
});

test("a protocol 6 provider completes a lifecycle against a server, with its config from YAML", async (context) => {
  const { providerConfig, objects } = await startJsonServer(context);
  const config = (a) => ({ path: "/things", data: JSON.stringify({ id: "1", a }) });
  const cwd = project(context, {
    "provider.yaml": `\uFEFF# The server\r\n---\r\nuri: ${providerConfig.uri}\r\nwrite_returns_object: true\r\n---\r\n`,
    "case.json": caseOf("restapi_object", config("x"), config("y"), { op: "refresh" }),
  });
  const binary = await providerBinary(context, "restapi", "3.0.0");
  const { status, stdout } = await tfshadow(
    ["check", binary, "--case", "case.json", "--provider-config", "provider.yaml", "--runs", "2", "--json"],
    { cwd },
  );
  expect(status).toBe(0);
  expect(JSON.parse(stdout).resources).toMatchObject([{ sequences: 2, applies: 6, accepted: 4 }]);
  expect(objects.size).toBe(0);
});

test("a case that the provider rejects exits 0 and says so", async (context) => {
  const cwd = project(context, { "case.json": caseOf("random_string", { length: 0 }) });
  const { status, stdout } = await tfshadow(["check", await random(context), "--case", "case.json"], { cwd });
  expect(status).toBe(0);
  expect(stdout).toMatch(/Stale case case\.json: step 1 is rejected at validation: length/);
});

test("--log shows the provider's own log", async (context) => {
  const cwd = project(context, { "case.json": caseOf("random_uuid", {}) });
  const run = (...flags) =>
    random(context).then((binary) => tfshadow(["check", binary, "--case", "case.json", ...flags], { cwd }));
  expect((await run()).stderr).toBe("");
  expect((await run("--log")).stderr).toContain("ApplyResourceChange");
});

describe("exits 2 with the cause for", () => {
  test.for([
    ["a missing file", {}, "./terraform-provider-x", /no provider file|no such file/],
    ["a file that is no program", { "notes.txt": "hello" }, "./notes.txt", /did not start as a provider/],
    [
      "a program that prints first",
      { chatty: printing("Starting up") },
      "./chatty",
      /printed "Starting up" in place of the plugin handshake/,
    ],
    ["protocol 4", { old: printing("1|4|unix|socket|grpc|") }, "./old", /protocol 4, and only 5 and 6/],
    ["netrpc", { old: printing("1|5|unix|socket") }, "./old", /netrpc/],
  ])("%s", async ([, files, name, message], context) => {
    expect(await tfshadow(["check", name], { cwd: project(context, files) })).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });

  test.for([
    ["an unknown type", ["--resource", "random_cat"], /no resource type matches "random_cat"; there are: .*random_pet/],
    ["a bad number", ["--runs", "0"], /runs: expected >=1, found 0/],
    ["an unknown flag", ["--fast"], /unknown option/],
    ["a variable that is not set", ["--env", "NO_SUCH_VARIABLE"], /NO_SUCH_VARIABLE: the variable is not set/],
  ])("%s", async ([, flags, message], context) => {
    expect(await tfshadow(["check", await random(context), ...flags])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });

  test.for([
    [
      "an unknown attribute",
      caseOf("random_pet", {}, { colour: 1 }),
      "case.json: steps[1].config.colour: no such attribute",
    ],
    [
      "a wrong type",
      caseOf("random_pet", { keepers: { a: [] } }),
      'case.json: steps[0].config.keepers["a"]: expected a string, found a list',
    ],
    [
      "a wrong type behind an unknown",
      caseOf("random_pet", { length: { $unknown: "x" } }),
      "steps[0].config.length: expected a number",
    ],
    ["a later format", { format: 3, plan: [] }, "case.json: format: this release reads format 2, not 3"],
    ["an unknown step", caseOf("random_pet", { op: "taint" }), /steps\[0\]\.op: expected .*found "taint"/],
    ["an unknown type", caseOf("random_cat", {}), 'case.json: resource: there is no type "random_cat"'],
    ["UTF-16", Buffer.from("\uFEFF{}", "utf16le"), /case\.json.*utf-8/],
  ])("a case with %s", async ([, content, message], context) => {
    const cwd = project(context, { "case.json": content });
    const { status, stderr } = await tfshadow(["check", await random(context), "--case", "case.json"], { cwd });
    expect(stderr).toMatch(message);
    expect(status).toBe(2);
  });

  test("a baseline with a mistyped rule", async (context) => {
    const cwd = project(context, {
      "baseline.json": { format: 1, accepted: [{ rule: "Crash", resource: "random_id", reason: "known" }] },
    });
    const { status, stderr } = await tfshadow(["check", await random(context), "--baseline", "baseline.json"], { cwd });
    expect(status).toBe(2);
    expect(stderr).toContain('baseline.json: accepted[0].rule: "Crash" is no rule');
  });

  test("a provider that takes config when no type is named", async (context) => {
    const { status, stderr } = await tfshadow(["check", await providerBinary(context, "restapi", "3.0.0")]);
    expect(status).toBe(2);
    expect(stderr).toMatch(/--resource TYPE.*restapi_object/);
  });
});

test("a baseline makes known findings pass, keeps its comments, and lets new ones fail", async (context) => {
  const cwd = project(context, {
    "known/prefix.json": emptyPrefix,
    "new.json": caseOf("random_id", { byte_length: -1 }),
    "baseline.json": '// Reviewed monthly\n{ "format": 1, "accepted": [] }',
  });
  const check = async (...flags) =>
    tfshadow(["check", await random(context), "--baseline", "baseline.json", "--case", "known", ...flags], { cwd });
  expect((await check()).status).toBe(1);
  expect((await check("--accept", "reported upstream")).status).toBe(0);
  expect(readFileSync(join(cwd, "baseline.json"), "utf8")).toContain("// Reviewed monthly");
  expect(await check()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("inconsistent-result random_pet.prefix: reported upstream"),
  });
  expect(errorsOf(JSON.parse((await check("--case", "new.json", "--json")).stdout))).toEqual(["crash"]);
});

test("a config file gives options and hints, with paths from its own directory; saved cases run first", async (context) => {
  const cwd = project(context, {
    "ci/check.yaml": `provider: ${await random(context)}\nresources: [random_pet]\nruns: 1\nregressions: saved\nbaseline: baseline.json\n`,
    "ci/saved/prefix.json": emptyPrefix,
    "ci/baseline.json": {
      format: 1,
      accepted: ["random_pet", "random_id"].map((resource) => ({ rule: "crash", resource, reason: "long fixed" })),
    },
  });
  const report = JSON.parse((await tfshadow(["check", "--config", "ci/check.yaml", "--json"], { cwd })).stdout);
  expect(report).toMatchObject({
    findings: [{ case: emptyPrefix }],
    resources: [{ sequences: 2 }],
    staleBaseline: [{ resource: "random_pet" }],
  });
});
