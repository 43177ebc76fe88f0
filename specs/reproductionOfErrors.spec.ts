import { join } from "node:path";
import { checkProvider, plugin } from "tfshadow";
import { describe, expect, test } from "vitest";
import { bundlePlugin } from "./support/bundlePlugin.ts";
import { errorsOf, project } from "./support/run.ts";
import { runReproduction } from "./support/runReproduction.ts";

const apply = (errsIn, expectError?) => ({ op: "apply", config: { errsIn }, expectError });

async function check(...steps) {
  const provider = plugin(await bundlePlugin("erringPlugin", "erring"));
  const cases = [{ format: 1, resource: "erring_thing", steps }];
  return checkProvider({ provider, cases, shadow: "replay" });
}

/** The path of a build that runs with a variable set. */
async function buildWith(context, variable) {
  const script = `#!/bin/sh\n${variable}=yes exec '${await bundlePlugin("erringPlugin", "erring")}'\n`;
  return join(project(context, { build: script }), "build");
}

async function run(context, report, { fixed = false, ...changes } = {}) {
  const env = fixed ? { PROVIDER: await buildWith(context, "FIXED") } : {};
  const finding = { ...report.findings.find(({ case: sequence }) => sequence), ...changes };
  const { status, output } = await runReproduction(context, report, finding, { env });
  return { rule: finding.rule, status, output };
}

test("an attribute may be named in camel case", async () => {
  expect(errorsOf(await check(apply("nothing")))).toEqual([]);
});

describe.concurrent("under OpenTofu", () => {
  test("a refresh that fails as part of an apply is the provider's error", async (context) => {
    const report = await check(apply("read", "bad data"), apply(null));
    expect(await run(context, report)).toMatchObject({ rule: "provider-error", status: 1 });
  });

  test("the error in another place than the finding's is no proof of its absence", async (context) => {
    const report = await check(apply("read", "bad data"), apply(null));
    expect(await run(context, report, { step: 0 })).toMatchObject({
      status: 2,
      output: expect.stringContaining("UNDECIDED: the error that the check met"),
    });
  });

  test("an error that the SDK blames on the provider shows, and an ordinary one in its place does not", async (context) => {
    const report = await check(apply("sdk"));
    expect(await run(context, report)).toMatchObject({ rule: "provider-error", status: 1 });
    expect(await run(context, report, { fixed: true })).toMatchObject({ status: 0 });
  });

  test("a gRPC status shows, after a destroy that was meant to fail", async (context) => {
    const report = await check(
      apply("delete"),
      { op: "destroy", expectError: "protected" },
      apply(null),
      apply("status"),
    );
    expect(await run(context, report)).toMatchObject({ rule: "provider-error", status: 1 });
  });

  test.for([
    ["an import that the candidate breaks", "import-diff", "erring_thing", [apply("x"), { op: "import", id: "x" }]],
    ["a fault in a type that only the candidate has", "provider-error", "erring_new", [apply("sdk")]],
  ])("a gate shows %s", async ([, rule, resource, steps], context) => {
    const release = await bundlePlugin("erringPlugin", "erring");
    const next = await buildWith(context, "NEXT");
    const cases = [{ format: 1, resource, steps }];
    const report = await checkProvider({ provider: plugin(release), shadow: plugin(next), cases });
    expect(await run(context, report)).toMatchObject({ rule, status: 1 });
  });

  test.for([
    ["none comes", apply("nothing", "no longer")],
    ["another comes", apply("create", "no longer|record: status 403")],
  ])("an expected error is missed if %s, until it does", async ([, step], context) => {
    const report = await check(step);
    expect(await run(context, report)).toMatchObject({ rule: "expectation", status: 1 });
    expect(await run(context, report, { fixed: true })).toMatchObject({ status: 0 });
  });
});
