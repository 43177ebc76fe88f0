import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { checkProvider, plugin } from "tfshadow";
import { describe, expect, test } from "vitest";
import { caseOf, storeProvider } from "../fixtures/storeProvider.ts";
import { reproduction } from "../src/report/hcl/reproduction.ts";
import { sceneOf } from "../src/report/hcl/Scene.ts";
import { stepsHcl } from "../src/report/hcl/stepsHcl.ts";
import { writeFindings } from "../src/report/hcl/writeFindings.ts";
import { providerBinary, tofuBinary } from "./support/binaries.ts";
import { project } from "./support/run.ts";
import { runReproduction } from "./support/runReproduction.ts";
import { startPostgres } from "./support/startPostgres.ts";

const random = async (context, version = "3.9.0") => plugin(await providerBinary(context, "random", version));
const emptyPrefix = caseOf("random_pet", { prefix: "" });
const ODD = "${x} $${x} %{y} %%{y} $(id) `id` ' \" \\ \n\t\u0001\u202e 😀";

/** The report, with its first finding changed. It stands for one that these providers do not give. */
function restaged(report, changes) {
  const finding = { ...report.findings[0], ...changes };
  return [{ ...report, findings: [finding] }, finding];
}

describe.concurrent("under OpenTofu", () => {
  test("odd text stays text, in HCL and in the script", async (context) => {
    const keepers = { [ODD]: ODD, for: "a", $__proto__: "b" };
    const found = await checkProvider({
      provider: await random(context),
      cases: [caseOf("random_pet", { prefix: "", keepers })],
    });
    const [report, finding] = restaged(found, { message: ODD });
    const { reproduced, output } = await runReproduction(context, report, finding);
    expect(reproduced, output).toBe(true);
    expect(output).toContain(
      "REPRODUCED: inconsistent-result in random_pet.prefix: ${x} $${x} %{y} %%{y} $(id) `id` '",
    );

    const literal = /keepers = (\{.*\})\n\}/s.exec(stepsHcl(sceneOf(report, finding))[0].hcl)[1];
    const cwd = project(context, { "main.tf": `output "x" {\n value = ${literal}\n}` });
    const tofu = await tofuBinary(context);
    const run = (...args) =>
      execFileSync(tofu, args, { cwd, env: { CHECKPOINT_DISABLE: "1", HOME: cwd }, encoding: "utf8" });
    run("apply", "-auto-approve");
    expect(JSON.parse(run("output", "-json", "x"))).toEqual({ [ODD]: ODD, for: "a", ["__proto__"]: "b" });
  });

  test("a build without the fault exits 0", async (context) => {
    const time = (version) => providerBinary(context, "time", version);
    const cases = [caseOf("time_static", { rfc3339: "2000-01-01T00:00:00+00:00" })];
    const report = await checkProvider({ provider: plugin(await time("0.9.1")), cases });
    const result = await runReproduction(context, report, report.findings[0], {
      env: { PROVIDER: await time("0.9.2") },
    });
    expect(result).toMatchObject({ status: 0, seen: [], output: expect.stringContaining("NOT REPRODUCED") });
  });

  test("every kind of step is taken before the fault", async (context) => {
    const config = { length: 1, keepers: { a: { $unknown: "{{unique}}" } } };
    const steps = [
      config,
      { op: "refresh" },
      { op: "apply", config: { length: 2 }, createBeforeDestroy: true },
      { op: "import" },
      { op: "handover" },
      { op: "destroy" },
      { prefix: "" },
    ];
    const [provider, shadow] = [await random(context, "3.8.1"), await random(context)];
    const report = await checkProvider({ provider, shadow, cases: [caseOf("random_pet", ...steps)] });
    // The release has this fault too, so it is staged as the candidate's.
    const [found] = (await checkProvider({ provider, cases: [emptyPrefix] })).findings;
    const finding = { ...found, case: caseOf("random_pet", ...steps), step: 6 };
    const { seen, output } = await runReproduction(context, report, finding);
    expect(seen, output).toEqual([
      { step: 3, rule: "refused" },
      { step: 6, rule: "inconsistent-result" },
    ]);
    expect(output).toMatch(
      /"a" = \(known after apply\)[^]*\+\/- create replacement and then destroy[^]*"a" = "tfs\d\w{6}"/,
    );
  });

  test("secrets and provider config are variables, and what was made is destroyed", async (context) => {
    const { providerConfig, sql } = await startPostgres(context);
    const given = caseOf("postgresql_role", {
      name: "r",
      password: "hunter2-hunter2",
      valid_until: "2100-01-01T00:00:00Z",
    });
    const provider = plugin(await providerBinary(context, "postgresql", "1.26.0"));
    const report = await checkProvider({ provider, providerConfig, cases: [given], strict: true });
    const finding = report.findings.find(({ rule }) => rule === "invalid-plan");
    const files = Object.values(reproduction(report, finding)).join("\n");
    expect(files).toMatch(/password += var\.password/);
    expect(files).not.toMatch(/hunter2|127\.0\.0\.1/);

    const unset = await runReproduction(context, report, finding);
    expect(unset).toMatchObject({ status: 2, output: expect.stringContaining("TF_VAR_password TF_VAR_provider_host") });
    const { seen, reproduced, output } = await runReproduction(context, report, finding, { providerConfig, given });
    expect(seen[0]).toEqual({ step: 0, rule: "invalid-plan", note: "excused" });
    expect(reproduced).toBe(true);
    expect(output).toContain("--strict");
    expect(output).not.toContain("hunter2");
    expect(sql("select count(*) from pg_roles where rolname = 'r'")).toBe("0");
  });

  test("an invariant is shown, but not decided", async (context) => {
    const types = { random_pet: { invariants: { short: ({ state }) => state.id.length < 2 } } };
    const report = await checkProvider({ provider: await random(context), cases: [caseOf("random_pet", {})], types });
    const { status, output } = await runReproduction(context, report, report.findings[0]);
    expect(status).toBe(2);
    expect(output).toMatch(/resource "random_pet" "this"[^]*UNDECIDED.*"short"/);
  });

  test("a drift that is missed and a destroy that leaves the object both show", async (context) => {
    const types = { random_pet: { remote: true, drift: { nothing() {} } } };
    const cases = [caseOf("random_pet", {}, { op: "drift", hook: "nothing" })];
    const report = await checkProvider({ provider: await random(context), cases, types });
    expect(report.findings.map(({ rule }) => rule)).toEqual(["drift-missed", "destroy-incomplete"]);
    for (const finding of report.findings) {
      const { reproduced, output } = await runReproduction(context, report, finding, { env: { DRIFT: "true" } });
      expect(reproduced, output).toBe(true);
    }
  });

  test("a config that is refused only while unknown shows", async (context) => {
    const cases = [caseOf("random_string", { length: 1, numeric: true, number: { $unknown: true } })];
    const report = await checkProvider({ provider: await random(context), cases });
    const { seen, output } = await runReproduction(context, report, report.findings[0]);
    expect(seen.at(-1), output).toEqual({ step: 0, rule: "unknown-refused" });
  });

  test("an import takes the ID of the user's template", async (context) => {
    const types = { random_integer: { importId: "{result},{min},{max}" } };
    const cases = [caseOf("random_integer", { min: 1, max: 9, keepers: { a: "b" } }, { op: "import" })];
    const report = await checkProvider({ provider: await random(context), cases, types });
    const { seen, output } = await runReproduction(context, report, report.findings[0]);
    expect(seen, output).toEqual([{ step: 1, rule: "import-diff", note: "replace" }]);
  });

  test("a check that only validated applies nothing", async (context) => {
    const found = await checkProvider({ provider: await random(context), cases: [emptyPrefix] });
    const { status, output } = await runReproduction(context, { ...found, validateOnly: true }, found.findings[0]);
    expect(status).toBe(0);
    expect(output.match(/^\$ .*/gm)).toEqual(["$ tofu validate"]);
  });
});

test("each finding gets a new folder, whose case finds it again and whose HCL is formatted", async (context) => {
  const provider = await random(context);
  const cases = [
    caseOf("random_pet", { prefix: "", length: 1, keepers: { $unknown: { k: "v".repeat(90), long: "w" } } }),
  ];
  const report = await checkProvider({ provider, cases });
  const directory = project(context);
  await writeFindings(report, directory);
  const [folder] = (await writeFindings(report, directory)).values();
  expect(readdirSync(directory)).toEqual(["random_pet-inconsistent-result-prefix", basename(folder)]);
  const again = await checkProvider({ provider, cases: [join(folder, "case.json")] });
  expect(again.findings).toMatchObject([{ rule: "inconsistent-result", path: "prefix" }]);
  expect(readFileSync(join(folder, "steps/1.tf"), "utf8")).toContain("keepers = terraform_data.step_1.output.keepers");
  execFileSync(await tofuBinary(context), ["fmt", "-check", "-diff", "-recursive", folder], {
    env: { CHECKPOINT_DISABLE: "1" },
  });
});

test("an in-process provider has HCL to read, but nothing to run", async () => {
  const { provider } = storeProvider(({ create }) => ({ create: (request) => ({ ...create(request), size: 0 }) }));
  const report = await checkProvider({ provider, cases: [caseOf({ name: "a", size: "9007199254740993" })] });
  const [finding] = report.findings;
  expect(reproduction(report, finding)).toBeUndefined();
  expect(stepsHcl(sceneOf(report, finding))[0].hcl).toBe(
    'resource "store_item" "this" {\n  name = "a"\n  size = 9007199254740993\n}\n',
  );
  expect(sceneOf(report, { ...finding, case: null })).toBeUndefined();
});
