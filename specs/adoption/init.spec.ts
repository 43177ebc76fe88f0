import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { providerBinary } from "../support/binaries.ts";
import { project, tfshadow, userProject, vitest } from "../support/run.ts";

const read = (cwd, name) => readFileSync(join(cwd, name), "utf8");

/** A Go module, with a stand-in for `go` that notes its arguments and "builds" a released provider. */
async function repository(context, name, version, files = { "main.go": "" }) {
  const binary = await providerBinary(context, name, version);
  const cwd = userProject(context, {
    "go.mod": `\uFEFF// The provider.\r\nmodule example.com/acme/terraform-provider-${name}/v2\r\n`,
    "tools/go": `#!/bin/sh\necho "$@" >> builds\nmkdir -p "$(dirname "$3")" && ln -sf '${binary}' "$3"\n`,
    ...files,
  });
  return { cwd, env: { PATH: join(cwd, "tools") + delimiter + process.env.PATH } };
}

test("a Go module gets a suite that finds a bug, and is green once that is in the baseline", async (context) => {
  const where = await repository(context, "random", "3.6.0");
  expect(await tfshadow(["init"], where)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Wrote tfshadow.config.mjs"),
  });
  const crash = { format: 1, resource: "random_id", steps: [{ op: "apply", config: { byte_length: -1 } }] };
  writeFileSync(join(where.cwd, "tfshadow/regressions/negative.json"), JSON.stringify(crash));
  const config = read(where.cwd, "tfshadow.config.mjs").replace(
    "export default {",
    '$& resources: ["random_id"], runs: 1, seed: 1,',
  );
  writeFileSync(join(where.cwd, "tfshadow.config.mjs"), config);

  expect(await vitest(["tfshadow/"], where)).toMatchObject({
    status: 1,
    output: expect.stringContaining("error crash"),
  });
  expect((await tfshadow(["check", "--accept", "known"], where)).status).toBe(0);
  expect((await vitest(["tfshadow/"], where)).status).toBe(0);
  expect(read(where.cwd, "builds")).toBe("build -o ./.tfshadow/bin/terraform-provider-random .\n".repeat(4));
});

test("a provider that takes config starts with validation only", async (context) => {
  const where = await repository(context, "restapi", "3.0.0", { "cmd/docs/main.go": "", "cmd/provider/main.go": "" });
  expect((await tfshadow(["init"], where)).stdout).toContain("only validated");
  expect(read(where.cwd, "builds")).toContain(" ./cmd/provider");
  const { stdout } = await tfshadow(["check", "--runs", "2", "--json"], where);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, validateOnly: true });
});

test("nothing is overwritten, and ignore entries are added once", async (context) => {
  const mine = {
    "package.json": '{ "name": "mine" }',
    "tfshadow.config.mjs": "// mine",
    ".gitignore": "/node_modules\r\nbin",
  };
  const cwd = project(context, mine);
  const binary = await providerBinary(context, "random", "3.6.0");
  const [first, second] = [await tfshadow(["init", binary], { cwd }), await tfshadow(["init", binary], { cwd })];
  expect(first.stdout).toMatch(/Kept +tfshadow.config.mjs[^]*npm install --save-dev \S+ vitest@/);
  expect(second.stdout).not.toMatch(/Wrote|Added/);
  for (const name of ["package.json", "tfshadow.config.mjs"]) expect(read(cwd, name)).toBe(mine[name]);
  expect(read(cwd, ".gitignore")).toBe("/node_modules\r\nbin\r\n.tfshadow/\r\n");
});

test("a module that cannot be built still gets its files, with the reason", async (context) => {
  const cwd = project(context, { "go.mod": "module terraform-provider-thing\n" });
  expect((await tfshadow(["init"], { cwd, env: { PATH: "" } })).stdout).toContain("there is no go on PATH");
  expect(JSON.parse(read(cwd, "package.json")).private).toBe(true);
  expect(read(cwd, "tfshadow/provider.spec.mjs")).toContain('describeProvider("thing", options)');
});

test.for([
  [{}, [], "neither a go.mod nor"],
  [{}, ["./terraform-provider-typo"], "no such file"],
  [{ "tfshadow.config.yaml": "runs: 1" }, [], "would be read in its place"],
])("it writes nothing where it cannot go on: %j %j", async ([files, args, message], context) => {
  const cwd = project(context, files);
  expect(await tfshadow(["init", ...args], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(join(cwd, "tfshadow"))).toBe(false);
});
