import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkProvider, plugin, sweep } from "tfshadow";
import { expect, test, vi } from "vitest";
import { caseOf } from "../../fixtures/storeProvider.ts";
import { backendIn, backendPlugin, checkArguments } from "../support/backend.ts";
import { CLI, project, startNode, tfshadow } from "../support/run.ts";

const unique = caseOf("backend_object", { name: "{{unique}}" });
const filesIn = (directory) => readdirSync(directory, { recursive: true }).sort();

test.for([
  ["the default one", ".tfshadow/ledger", {}],
  ["one with other files", "data", { "data/events.jsonl": "not JSON\n", "data/notes.txt": "" }],
  ["one with a .gitignore", ".", { ".gitignore": "*.log\n!*.jsonl", "notes.txt": "" }],
])("git sees no ledger in a directory, and all else as it was: %s", async ([, directory, files], context) => {
  const cwd = project(context, files);
  const { providerConfig, inject } = backendIn(project(context), { kind: "error", method: "delete" });
  const [before, ledger] = [filesIn(cwd), join(cwd, directory)];
  const provider = plugin(await backendPlugin());
  const { leaks } = await checkProvider({ provider, shadow: "replay", providerConfig, ledger, cases: [unique] });
  expect(leaks).not.toEqual([]);

  const git = (...words) => execFileSync("git", words, { cwd, encoding: "utf8", stdio: "pipe" });
  git("init");
  git("add", "-A");
  expect(git("ls-files").split("\n").filter(Boolean)).toEqual(Object.keys(files));
  rmSync(join(cwd, ".git"), { recursive: true });
  inject({});
  expect((await sweep({ ledger })).destroyed).toHaveLength(leaks.length);
  expect(filesIn(cwd)).toEqual(before);
  for (const [name, content] of Object.entries(files)) expect(readFileSync(join(cwd, name), "utf8")).toBe(content);
});

async function killedInCreate(context, name) {
  const cwd = project(context, { "case.json": caseOf("backend_object", { name }) });
  const backend = backendIn(cwd, { kind: "wait", method: "create", after: true });
  const { child, done } = startNode(CLI, await checkArguments("--case", "case.json"), backend.options);
  await vi.waitUntil(() => existsSync(join(backend.directory, "waiting")), { timeout: 30_000 });
  child.kill("SIGKILL");
  await done;
  backend.inject({});
  return backend;
}

test("a sweep finds and destroys the object of a create that was under way when its run was killed", async (context) => {
  const backend = await killedInCreate(context, "{{unique}}");
  expect(await tfshadow(["sweep"], backend.options)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Destroyed/),
  });
  expect(backend.live()).toEqual([]);
});

test("with a literal name it deletes nothing, and lists the create until that is dismissed", async (context) => {
  const backend = await killedInCreate(context, "literal");
  const run = (...flags) => tfshadow(["sweep", ...flags], backend.options);
  const listed = {
    status: 1,
    stdout: expect.stringMatching(/look for backend_object { name = "literal" }[^]*--dismiss/),
  };
  expect(await run()).toMatchObject(listed);
  expect(await run("--dismiss", "other")).toMatchObject(listed);
  expect(await run("--dismiss")).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Dismissed/) });
  expect([backend.live(), existsSync(join(backend.options.cwd, ".tfshadow"))]).toEqual([["literal"], false]);
});

test("a sweep does not delete by a state that came with an error, unless the ledger says that it is ours", async (context) => {
  const [backend, ledger] = [backendIn(project(context)), project(context)];
  const provider = { executable: await backendPlugin(), config: backend.providerConfig, env: {} };
  const objects = [{ version: 0, json: '{"id":"default","name":"default"}', private: "", tainted: true }];
  const lines = [
    { format: 1, host: "elsewhere", pid: 1, started: 0, ended: true },
    { id: 0, provider, type: "backend_object", objects },
  ];
  writeFileSync(join(ledger, "run.jsonl"), lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  expect(await sweep({ ledger })).toMatchObject({ destroyed: [], unknownCreates: [{ resource: "backend_object" }] });
  expect(backend.foreignTouched()).toBe(false);
});

test("a ledger that cannot be written is one line, and nothing is created", async (context) => {
  const backend = backendIn(project(context, { "case.json": unique, file: "" }));
  const flags = await checkArguments("--case", "case.json", "--ledger", "file/ledger");
  const { status, output } = await tfshadow(flags, backend.options);
  expect([status, output.trim().split("\n"), backend.live()]).toEqual([
    2,
    [expect.stringContaining("cannot write")],
    [],
  ]);
});
