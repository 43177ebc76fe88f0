import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { checkProvider, recording, recordProvider } from "tfshadow";
import { describe, expect, test, vi } from "vitest";
import { storeProvider } from "../../fixtures/storeProvider.ts";
import { ROOT } from "../support/binaries.ts";
import { CLI, outsideCi, project, startNode, tfshadow } from "../support/run.ts";
import { noteCase, noteConfig } from "./support.ts";

const FOREIGN = {
  "package.json": '{ "name": "theirs", "format": 1 }',
  "index.html": "<!doctype html><title>Notes on tfshadow</title>",
  "docs/a.txt": "a",
};
const files = {
  ...FOREIGN,
  "tfshadow.config.mjs": noteConfig(),
  "ok.json": noteCase("a"),
  "bad.json": noteCase("lost"),
};
const check = (...flags) => ["check", "--case", "ok.json", ...flags];
const read = (...path) => readFileSync(join(...path), "utf8");
const accept = (file) => check("--baseline", file, "--accept", "known");

describe.concurrent("the CLI", () => {
  test.for([
    [["record", "./none", "package.json"], "cannot write package.json: it exists and is not a tfshadow recording"],
    [check("--html", "index.html"), "cannot write index.html: it exists and is not a tfshadow report"],
    [check("--html", "ok.json"), "cannot write ok.json: it exists and is not"],
    [check("--html", "docs"), "cannot write docs: it is a directory"],
    [check("--html", "index.html/a/b.html"), "a file is in the way"],
    [check("--out", "index.html"), "cannot write to index.html: it is a file"],
    [["stack", "none.yaml", "--html", "index.html"], "cannot write index.html"],
    [accept("package.json"), "package.json"],
    [accept("index.html/baseline.json"), "a file is in the way"],
    [accept("baseline.yaml"), "JSON"],
  ])("refuses %j in one line, before the run", async ([words, message], context) => {
    const cwd = project(context, files);
    const { status, output } = await tfshadow(words, { cwd });
    expect({ status, lines: output.trimEnd().split("\n") }).toEqual({
      status: 2,
      lines: [expect.stringContaining(message)],
    });
    for (const [name, content] of Object.entries(FOREIGN)) expect(read(cwd, name)).toBe(content);
    expect(readdirSync(cwd)).toHaveLength(Object.keys(files).length);
  });

  test("refuses a directory that it may not write to", async (context) => {
    if (process.getuid?.() === 0) context.skip("root may write anywhere");
    const cwd = project(context, files);
    chmodSync(join(cwd, "docs"), 0o555);
    const result = await tfshadow(check("--out", "docs/new"), { cwd }).finally(() =>
      chmodSync(join(cwd, "docs"), 0o755),
    );
    expect(result).toMatchObject({ status: 2, output: "tfshadow: cannot write to docs/new: permission denied\n" });
  });

  test("says so if there is no temporary directory", async (context) => {
    const cwd = project(context, { "terraform-provider-x": "#!/bin/sh\n" });
    expect(await tfshadow(["check", "./terraform-provider-x"], { cwd, env: { TMPDIR: "/none" } })).toMatchObject({
      status: 2,
      output: "tfshadow: cannot write to the temporary directory /none: no such file or directory\n",
    });
  });

  test("replaces an empty file and then its own report, through a link", async (context) => {
    const cwd = project(context, { ...files, "docs/report.html": "" });
    symlinkSync("docs/report.html", join(cwd, "link.html"));
    expect((await tfshadow(check("--html", "link.html"), { cwd })).status).toBe(0);
    expect((await tfshadow(["check", "--case", "bad.json", "--html", "link.html"], { cwd })).status).toBe(1);
    expect(read(cwd, "docs/report.html")).toContain("<title>Failed");
    expect(lstatSync(join(cwd, "link.html")).isSymbolicLink()).toBe(true);
  });

  test("leaves a foreign file that has appeared during the run", async (context) => {
    const config = noteConfig('(await import("node:fs")).writeFileSync("late.html", "theirs")');
    const cwd = project(context, { ...files, "tfshadow.config.mjs": config });
    const { status, stdout } = await tfshadow(check("--html", "late.html"), { cwd });
    expect([status, read(cwd, "late.html")]).toEqual([2, "theirs"]);
    expect(stdout).toContain("Passed");
  });

  test("writes its other outputs when nobody reads standard output, and does not pass", async (context) => {
    const cwd = project(context, { ...files, "tfshadow.config.mjs": noteConfig("await process.stdin.toArray()") });
    const { child, done } = startNode(CLI, check("--html", "new/report.html"), { cwd });
    done.catch(() => {});
    let said = "";
    child.stderr.on("data", (chunk) => ((said += chunk), child.stdout.destroy(), child.stdin.end()));
    expect(await new Promise((resolve) => child.on("close", resolve))).toBe(2);
    expect(said).toBe("created\ntfshadow: cannot write to standard output: broken pipe\n");
    expect(read(cwd, "new/report.html")).toContain("<title>Passed");
  });
});

describe.runIf(existsSync("/dev/full"))("a full disk", () => {
  const inShell = (context, line, more = {}) => {
    const cwd = project(context, { ...files, ...more });
    const env = outsideCi({ NODE: process.execPath, CLI });
    return {
      cwd,
      ...spawnSync("sh", ["-c", line.replace("tfshadow", '"$NODE" "$CLI"')], { cwd, env, encoding: "utf8" }),
    };
  };

  test.for([
    ["tfshadow check --case ok.json >/dev/full", 2, "to standard output"],
    ["tfshadow --help >/dev/full", 2, "to standard output"],
    ["tfshadow sweep >/dev/full", 2, "to standard output"],
    ["tfshadow check --case ok.json --html /dev/full", 2, "/dev/full"],
    ["tfshadow check --case bad.json --html /dev/full", 1, "/dev/full"],
  ])("%s says so", ([line, status, target], context) => {
    const result = inShell(context, line);
    expect([result.status, result.stderr.replaceAll("created\n", "")]).toEqual([
      status,
      `tfshadow: cannot write ${target}: no space left on device\n`,
    ]);
  });

  test("a write that is cut short fails, and leaves the earlier file whole", (context) => {
    const earlier = '<!doctype html>\n<html lang="en">\n<title>Passed: x · tfshadow</title>';
    const line = "ulimit -f 1; tfshadow check --case ok.json --html old.html";
    const { cwd, status, stderr } = inShell(context, line, { "old.html": earlier });
    expect([status, stderr]).toEqual([2, "created\ntfshadow: cannot write old.html: file too large\n"]);
    expect(read(cwd, "old.html")).toBe(earlier);
    expect(readdirSync(cwd).filter((name) => name.startsWith("."))).toEqual([]);
    expect(inShell(context, "ulimit -f 1; tfshadow check --case ok.json --json >report.json").status).toBe(2);
  });
});

test("the library replaces a recording of the first release, and no other file", async (context) => {
  vi.stubEnv("CI", "");
  context.onTestFinished(() => void vi.unstubAllEnvs());
  const cwd = project(context, { ...FOREIGN, "old.json": read(ROOT, "fixtures/formats/recording-1.json") });
  const { provider } = storeProvider();
  const { seed } = await recordProvider(join(cwd, "old.json"), { provider, runs: 1, seed: 77 });
  expect(JSON.parse(read(cwd, "old.json")).seed).toBe(seed);
  const theirs = join(cwd, "package.json");
  await expect(recordProvider(theirs, { provider, runs: 1 })).rejects.toThrow("is not a tfshadow recording");
  await expect(checkProvider({ provider: recording(theirs, provider), shadow: provider })).rejects.toThrow(theirs);
  expect(read(theirs)).toBe(FOREIGN["package.json"]);
});
