import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { CLI, outsideCi, project, tfshadow } from "../support/run.ts";
import { noteCase, noteConfig } from "./support.ts";

test("a rerun line works as it is printed, and shows no secret", async (context) => {
  const cwd = project(context, { "tfshadow.config.mjs": noteConfig(), "my case.json": noteCase("lost") });
  const env = { TOKEN: "hunter2-a", MINE: "hunter2 b" };
  const plain = ["TZ=UTC", "TZ=America/New_York", "API_URL=http://127.0.0.1:8200", "EMPTY=", `KEY_DIR=${cwd}`];
  const variables = [...plain, "TOKEN=hunter2-a", "OTHER=hunter2 b"].flatMap((one) => ["--env", one]);
  const flags = ["--case", "my case.json", ...variables, "--inventory", "PASSWORD=hunter2-c true"];
  const { stdout } = await tfshadow(["check", ...flags], { cwd, env });
  expect(stdout).not.toContain("hunter2");
  const [, line] = /Rerun: npx tfshadow (.*)/.exec(stdout);
  expect(line).toContain(`--env ${plain.join(" --env ")} --env TOKEN --env OTHER="$MINE"`);
  const again = spawnSync("sh", ["-c", `"$0" "$1" ${line}`, process.execPath, CLI], { cwd, env: outsideCi(env) });
  expect(again.status, String(again.stderr)).toBe(1);
});

test("a secret that no variable of the shell holds is left to be set", async (context) => {
  const cwd = project(context, { "tfshadow.config.mjs": noteConfig(), "case.json": noteCase("lost") });
  const variables = ["PGPASSWORD=abc", "DB_URL=postgres://me:hunter2@db", "X=hunter2-a"].flatMap((one) => [
    "--env",
    one,
  ]);
  const { stdout } = await tfshadow(["check", "--case", "case.json", ...variables], { cwd });
  expect(stdout).toContain("--env PGPASSWORD --env DB_URL --env X\n");
});

test.for([
  ["in the config file", [], "check --seed 1"],
  ["with an exclusion", ["-r", "*", "-r", "!note"], "--resource '*' --resource '!note' --seed 1"],
])("a finding in a fixture does not widen the types allowed %s", async ([, flags, line], context) => {
  const config = noteConfig()
    .replace("resources: {", "resources: { other: { schema: { attributes }, create },")
    .replace("export default {", 'export default { resources: ["other"], fixture: "fixture.tf", runs: 1, seed: 1,');
  const cwd = project(context, {
    "tfshadow.config.mjs": config,
    "fixture.tf": 'resource "note" "a" { text = "lost" }',
  });
  const { stdout } = await tfshadow(["check", ...flags], { cwd });
  expect(stdout).toContain(`${line}\n`);
  expect(stdout).not.toContain("--resource note");
});

test("a rerun of cases keeps the types that were named", async (context) => {
  const cwd = project(context, { "tfshadow.config.mjs": noteConfig(), "case.json": noteCase("lost") });
  const { stdout } = await tfshadow(["check", "--case", "case.json", "-r", "note"], { cwd });
  expect(stdout).toContain("--case case.json --resource note\n");
});
