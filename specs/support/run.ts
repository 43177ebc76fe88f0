import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { CACHE, ROOT } from "./binaries.ts";

/** The package as `buildPackage` has built it for this run of the specs. */
export const PACKAGE = join(CACHE, "package");
export const CLI = join(PACKAGE, "dist", "cli", "main.js");

/** A directory with these files, removed when the test ends. Objects are written as JSON. */
export function project(context, files = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "project-")));
  context?.onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    const isData = typeof content !== "string" && !Buffer.isBuffer(content);
    writeFileSync(join(directory, name), isData ? JSON.stringify(content) : content, { mode: 0o755 });
  }
  return directory;
}

/** The same, with tfshadow, vitest and fast-check installed. */
export function userProject(context, files) {
  const directory = project(context, { "package.json": { type: "module" }, ...files });
  mkdirSync(join(directory, "node_modules"));
  symlinkSync(PACKAGE, join(directory, "node_modules", "tfshadow"), "junction");
  for (const name of ["vitest", "fast-check"]) {
    symlinkSync(join(ROOT, "node_modules", name), join(directory, "node_modules", name), "junction");
  }
  return directory;
}

/** The environment of a user's shell: ours, less what says that this is a test or CI. */
export function outsideCi(env = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(CI$|VITEST|GITHUB_|FORCE_COLOR)/.test(name));
  return { ...Object.fromEntries(inherited), NO_COLOR: "1", ...env };
}

/** Starts a Node script as a user's shell would. `done` gives its status and output. */
export function startNode(script, args, { env = {}, ...options } = {}) {
  const child = spawn(process.execPath, [script, ...args], { env: outsideCi(env), ...options });
  const done = Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]).then(
    ([stdout, stderr, [status]]) => ({
      status,
      stdout,
      stderr,
      output: stdout + stderr,
    }),
  );
  return { child, done };
}

export const tfshadow = (args, options = {}) => startNode(CLI, args, options).done;
export const VITEST = join(ROOT, "node_modules", "vitest", "vitest.mjs");
export const vitest = (args, options) => startNode(VITEST, ["run", ...args], options).done;

/** The error findings of a report, as `rule path`. */
export const errorsOf = (report) =>
  report.findings.filter(({ severity }) => severity === "error").map(({ rule, path }) => `${rule} ${path}`.trim());
