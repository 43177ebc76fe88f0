import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { checkProvider, plugin, Rejection, sweep } from "tfshadow";
import { describe, expect, test, vi } from "vitest";
import { caseOf, storeProvider } from "../../fixtures/storeProvider.ts";
import { backendIn, backendPlugin, checkArguments, faultedRun } from "../support/backend.ts";
import { CLI, errorsOf, PACKAGE, project, startNode, tfshadow, userProject, VITEST } from "../support/run.ts";

const one = { "case.json": caseOf("backend_object", { name: "{{unique}}" }) };
const whenWaiting = (backend) =>
  vi.waitUntil(() => existsSync(join(backend.directory, "waiting")), { timeout: 30_000 });
const letGo = (backend) => (backend.inject({}), rmSync(join(backend.directory, "waiting")));

test.each([0, 1, 2, 3, 4, 7, 8])("a fault at a random call leaves nothing unaccounted for (seed %i)", async (seed) => {
  expect(await faultedRun(seed)).toMatchObject({ injectedIn: expect.any(String), problems: [] });
});

test("a create that crashes and may not be ours is listed under the crash, and one baseline entry covers both", async (context) => {
  const cwd = project(context, {
    "case.json": caseOf("backend_object", { name: "literal" }),
    "baseline.json": { format: 1, accepted: [{ rule: "crash", resource: "backend_object", reason: "known" }] },
  });
  const backend = backendIn(cwd, { kind: "crash", method: "create", after: true });
  const { status, stdout } = await tfshadow(
    await checkArguments("--case", "case.json", "--baseline", "baseline.json", "--json"),
    backend.options,
  );
  const [finding] = JSON.parse(stdout).baselined;
  expect(status).toBe(0);
  expect(finding.output).toMatch(/^panic: .*unexpected answer[^]*goroutine 1/);
  expect([finding.unknownCreates, backend.live()]).toEqual([['{ name = "literal" }'], ["literal"]]);
});

test("what cannot be destroyed fails the run and stays in a private ledger, until a sweep gets rid of it", async (context) => {
  const cwd = project(context, one);
  const backend = backendIn(cwd, { kind: "error", method: "delete" });
  const report = JSON.parse(
    (await tfshadow(await checkArguments("--case", "case.json", "--json"), backend.options)).stdout,
  );
  expect(errorsOf(report)).toEqual(["provider-error", "leak"]);
  expect(report.leaks.length).toEqual(backend.live().length);
  const ledger = join(cwd, ".tfshadow", "ledger");
  expect(statSync(join(ledger, readdirSync(ledger).at(-1))).mode & 0o777).toBe(0o600);
  expect(await tfshadow(["sweep"], backend.options)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Could not destroy"),
  });
  backend.inject({});
  expect((await tfshadow(["sweep"], backend.options)).status).toBe(0);
  expect(backend.live()).toEqual([]);
  expect(existsSync(ledger)).toBe(false);
});

test("a sweep leaves a run in progress alone, and finishes it once it is killed", async (context) => {
  const backend = backendIn(project(context, one), { kind: "wait", method: "delete" });
  const { child, done } = startNode(CLI, await checkArguments("--case", "case.json"), backend.options);
  await whenWaiting(backend);
  backend.inject({});
  expect((await tfshadow(["sweep"], backend.options)).stdout).toContain("Left alone");
  expect(backend.live()).toHaveLength(1);
  child.kill("SIGKILL");
  await done;
  expect(await backend.leftovers()).toEqual([]);
  expect((await tfshadow(["sweep"], backend.options)).stdout).toContain("Destroyed");
  expect(backend.live()).toEqual([]);
});

test.runIf(existsSync("/proc"))(
  "a plugin is ended even if the harness is killed just as it starts one",
  async (context) => {
    const script = `import { spawn } from "node:child_process";
    import { Scratch } from ${JSON.stringify(join(PACKAGE, "dist", "provider", "Scratch.js"))};
    const env = { PLUGIN_UNIX_SOCKET_DIR: new Scratch().directories.temp };
    spawn(process.execPath, ["-e", "setTimeout(() => console.log('survived'), 20_000)"], { env, detached: true, stdio: "inherit" });
    process.kill(process.pid, "SIGKILL");`;
    const cwd = project(context, { "harness.mjs": script });
    expect(await startNode("harness.mjs", [], { cwd }).done).toMatchObject({ status: null, output: "" });
  },
);

test.for(["SIGINT", "SIGTERM"])("%s lets the create in flight end, and tears down", async (signal, context) => {
  const backend = backendIn(project(context, one), { kind: "wait", method: "create" });
  const { child, done } = startNode(CLI, await checkArguments("--case", "case.json", "--runs", "1"), backend.options);
  await whenWaiting(backend);
  child.kill(signal);
  await new Promise((resolve) => setTimeout(resolve, 200));
  letGo(backend);
  expect(await done).toMatchObject({ status: 2, stdout: expect.stringContaining("2 applies") });
  expect(backend.live()).toEqual([]);
  expect(await backend.leftovers()).toEqual([]);
});

describe("under vitest", () => {
  async function suite(context, more) {
    const options = `{ provider: plugin(${JSON.stringify(await backendPlugin())}), shadow: "replay", providerConfig: "provider.json", cases: ["case.json"], ${more} }`;
    const spec = `import { plugin } from "tfshadow"; import { describeProvider } from "tfshadow/vitest"; describeProvider("backend", ${options});`;
    const cwd = userProject(context, { ...one, "a.spec.js": spec });
    const backend = backendIn(cwd, { kind: "wait", method: "create" });
    const run = startNode(VITEST, ["run"], { ...backend.options, detached: true });
    await whenWaiting(backend);
    return { ...run, backend, cwd };
  }

  test("a test that times out still tears down", async (context) => {
    const { backend, done } = await suite(context, "testTimeout: 4");
    await new Promise((resolve) => setTimeout(resolve, 4200));
    letGo(backend);
    expect(await done).toMatchObject({ status: 1, output: expect.stringContaining("timed out") });
    expect(backend.live()).toEqual([]);
    expect(await backend.leftovers()).toEqual([]);
  });

  test.for([
    ["Ctrl-C", "SIGINT", -1],
    ["SIGTERM to vitest alone", "SIGTERM", 1],
  ])("%s tears down, though vitest does not wait", async ([, signal, sign], context) => {
    const { backend, child, done, cwd } = await suite(context, "");
    process.kill(sign * child.pid, signal);
    await new Promise((resolve) => setTimeout(resolve, 1500));
    letGo(backend);
    await done;
    await vi.waitUntil(() => !existsSync(join(cwd, ".tfshadow")), { timeout: 20_000 });
    expect(backend.live()).toEqual([]);
    expect(await backend.leftovers()).toEqual([]);
  });
});

describe("a provider that misbehaves", () => {
  async function check(context, fault, options = {}) {
    const cwd = project(context);
    const { providerConfig, live } = backendIn(cwd, fault);
    const given = {
      provider: plugin(await backendPlugin()),
      shadow: "replay",
      providerConfig,
      ledger: cwd,
      cases: [one["case.json"]],
    };
    const report = await checkProvider({ ...given, ...options });
    expect(live()).toEqual([]);
    return report;
  }

  test("with garbage gives a finding, and its object is still destroyed", async (context) => {
    expect(errorsOf(await check(context, { kind: "garbage", method: "read" }))).toEqual(["invalid-object"]);
  });

  test("by flooding its output is neither blocked nor at fault", async (context) => {
    expect((await check(context, { kind: "flood", method: "create" })).findings).toEqual([]);
  });

  test("by hanging gives a timeout", async (context) => {
    expect(errorsOf(await check(context, { kind: "hang", method: "plan" }, { timeout: 1 }))).toEqual(["timeout"]);
  });
});

test("a plugin gets a private directory and home, and only the variables that are passed", async (context) => {
  const backend = backendIn(project(context, one));
  const env = { ...backend.options.env, PASSED: "by name", PRIVATE: "ours" };
  await tfshadow(await checkArguments("--case", "case.json", "--env", "PASSED", "--env", "GIVEN=a=b"), {
    ...backend.options,
    env,
  });
  const [seen] = backend.processes();
  expect(seen).toMatchObject({
    cwd: expect.stringMatching(/tfshadow-\w+.work$/),
    env: { HOME: expect.stringMatching(/tfshadow-\w+.home$/), PASSED: "by name", GIVEN: "a=b" },
  });
  expect(seen.env).not.toHaveProperty("PRIVATE");
});

test.each([
  ["names another object", { id: "renamed" }, []],
  ["cannot be loaded", { size: -1 }, ["crash"]],
])("an object is destroyed by an earlier state if a failed update returns one that %s", async (_, lie, errors) => {
  const checked = (handler) => (request) => (request.state.size < 0 ? null.size : handler(request));
  const { provider, objects } = storeProvider(({ read, delete: remove }) => ({
    update: ({ planned }) => Promise.reject(new Rejection("rolled back", { state: { ...planned, ...lie } })),
    read: checked(read),
    delete: checked(remove),
  }));
  const report = await checkProvider({ provider, cases: [caseOf({ name: "a" }, { name: "a", size: 1 })] });
  expect(errorsOf(report)).toEqual(errors);
  expect(objects.size).toBe(0);
});

describe("limits hold during shrinking too", () => {
  function counting() {
    const seen = { applies: 0, running: 0, most: 0 };
    const counted = (handler) => async (request) => {
      seen.applies++;
      seen.most = Math.max(seen.most, ++seen.running);
      await new Promise((resolve) => setTimeout(resolve, 1));
      seen.running--;
      return handler(request);
    };
    const store = storeProvider(({ create, update, delete: remove }) => ({
      create: counted(create),
      update: counted((request) => ({ ...update(request), size: 7 })),
      delete: counted(remove),
    }));
    return { ...store, seen };
  }

  test.each([5, 20, 45])("at most %i applies", async (maxApplies) => {
    const { provider, objects, seen } = counting();
    const report = await checkProvider({ provider, seed: 1, maxApplies, concurrency: 3 });
    expect(objects.size).toBe(0);
    expect(report.resources[0].notes.join()).toContain("limit on applies");
    expect(seen.applies).toBeLessThanOrEqual(maxApplies);
  });

  test("two sequences at once", async () => {
    const { provider, seen } = counting();
    await checkProvider({ provider, seed: 1, runs: 30, concurrency: 2 });
    expect(seen.most).toBe(2);
  });

  test("a rate of calls", async () => {
    const { provider, seen } = counting();
    const { seconds } = await checkProvider({ provider, seed: 1, runs: 2, rate: 200 });
    expect(seconds).toBeGreaterThan(seen.applies / 200);
  });
});

test("a ledger of format 1 is still swept", async (context) => {
  const cwd = project(context);
  const backend = backendIn(cwd);
  const provider = { executable: await backendPlugin(), config: backend.providerConfig, env: {} };
  const lines = [
    { format: 1, host: "elsewhere", pid: 1, started: 0, ended: true },
    { id: 0, provider, type: "backend_object", objects: [], creating: '{ name = "first" }' },
    {
      id: 1,
      provider,
      type: "backend_object",
      objects: [{ version: 0, json: '{"id":"second","name":"second"}', private: "", tainted: false }],
    },
    { id: 2, provider, type: "backend_object", objects: [], creating: '{ name = "third" }' },
    { id: 2 },
  ];
  const ledger = project(context, {
    "run.jsonl": `${lines.map((line) => JSON.stringify(line)).join("\n")}\n{"id":3,"prov`,
  });
  expect(await sweep({ ledger })).toMatchObject({
    ok: false,
    destroyed: [{ object: '{ id = "second", name = "second" }' }],
    unknownCreates: [{ object: '{ name = "first" }' }],
  });
});
