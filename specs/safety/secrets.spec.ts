import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { caseOf } from "../../fixtures/storeProvider.ts";
import { backendIn, backendPlugin, checkArguments, TOKEN } from "../support/backend.ts";
import { project, tfshadow } from "../support/run.ts";

const KEY = 'planted "key" <7c1d>';
const files = {
  "case.json": caseOf("backend_object", { name: "{{unique}}", key: KEY }),
  "tfshadow.config.json": { types: { backend_object: { values: { key: KEY } } } },
};
/** The provider config, also in base64; what the user gave; and what the provider returned. */
const SECRET = new RegExp([TOKEN, btoa(TOKEN).slice(0, 12), "7c1d", "password-of"].join("|"));

function written(directory) {
  const entries = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
}

test.for([
  ["a panic", { kind: "crash", method: "create", after: true }, "unexpected answer to token (sensitive)"],
  ["a diagnostic", { kind: "error", method: "read", after: true }, "the backend refused token (sensitive)"],
  ["the log", { kind: "log", method: "create", after: true }, "[DEBUG] token (sensitive)"],
])(
  "secrets that a provider echoes in %s are in no output, case, reproduction or report",
  async ([, fault, scrubbed], context) => {
    const cwd = project(context, files);
    const backend = backendIn(cwd, fault);
    const flags = [
      "--case",
      "case.json",
      "--log",
      "--out",
      "out",
      "--html",
      "out/report.html",
      "--baseline",
      "out/baseline.json",
      "--accept",
      "known",
    ];
    const { output } = await tfshadow(await checkArguments(...flags), backend.options);
    expect(output).toContain(scrubbed);
    for (const text of [output, ...written(join(cwd, "out"))]) expect(text).not.toMatch(SECRET);
  },
);

test("a secret in a case becomes a variable, and the case runs again with it set", async (context) => {
  const cwd = project(context, files);
  const backend = backendIn(cwd, { kind: "error", method: "read" });
  const { stdout } = await tfshadow(await checkArguments("--case", "case.json", "--json"), backend.options);
  const saved = JSON.parse(stdout).findings[0].case;
  expect(saved.steps[0].config.key).toEqual({ $variable: "key" });
  expect(SECRET.test(stdout)).toBe(false);
  const again = async (env) =>
    tfshadow(await checkArguments("--case", join(project(context, { "saved.json": saved }), "saved.json")), {
      cwd,
      env,
    });
  expect(await again({})).toMatchObject({ status: 2, stderr: expect.stringContaining("TF_VAR_key") });
  expect((await again({ TF_VAR_key: KEY })).status).toBe(1);
});

test("a recording holds none of them", async (context) => {
  const cwd = project(context, files);
  const flags = ["--resource", "backend_object", "--provider-config", "provider.json", "--runs", "2"];
  expect(
    (await tfshadow(["record", await backendPlugin(), "out/recording.json", ...flags], backendIn(cwd).options)).status,
  ).toBe(0);
  const [text] = written(join(cwd, "out"));
  expect(text).toContain('"password": "xxx');
  expect(SECRET.test(text)).toBe(false);
});
