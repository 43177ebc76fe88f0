import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkProvider, defineProvider, formatReport, plugin, recording, recordProvider } from "tfshadow";
import { beforeEach, expect, test, vi } from "vitest";
import { caseOf, storeProvider } from "../../fixtures/storeProvider.ts";
import { providerBinary, ROOT } from "../support/binaries.ts";
import { errorsOf, project, tfshadow } from "../support/run.ts";

beforeEach(() => (vi.stubEnv("CI", ""), () => vi.unstubAllEnvs()));
const released = async (context, name, version) => plugin(await providerBinary(context, name, version));

test("a recording of random 3.1.0 catches the min_upper regression with the old binary gone", async (context) => {
  const cwd = project(context);
  copyFileSync(await providerBinary(context, "random", "3.1.0"), join(cwd, "old"));
  expect(
    (
      await tfshadow(["record", "./old", "v3.json", "--resource", "random_string", "--seed", "1", "--runs", "60"], {
        cwd,
      })
    ).status,
  ).toBe(0);
  rmSync(join(cwd, "old"));
  const against = async (version) =>
    JSON.parse(
      (
        await tfshadow(["check", "v3.json", "--shadow", await providerBinary(context, "random", version), "--json"], {
          cwd,
        })
      ).stdout,
    );
  expect(errorsOf(await against("3.4.1"))).toContain("upgrade-diff min_upper");
  expect((await against("3.1.0")).findings).toEqual([]);
});

test("a recording of random_password holds none of its passwords, and says what that leaves unchecked", async (context) => {
  const binary = await released(context, "random", "3.9.0");
  const passwords = [];
  const invariants = { collect: ({ state }) => passwords.push(state.result, state.bcrypt_hash) };
  const path = join(project(context), "passwords.json");
  const cases = [caseOf("random_password", { length: 8 }, { length: 40 })];
  await recordProvider(path, { provider: binary, cases, types: { random_password: { invariants } } });
  const text = readFileSync(path, "utf8");
  expect(passwords).toHaveLength(4);
  expect(passwords.filter((secret) => text.includes(JSON.stringify(secret).slice(1, -1)))).toEqual([]);
  const report = await checkProvider({ provider: recording(path), shadow: binary });
  expect(report.findings).toEqual([]);
  expect(report.notChecked.join()).toContain("stand-ins for bcrypt_hash, result");
});

test.for(["0.9.1", "0.14.0"])(
  "a recording of time_rotating that has since expired passes against its own build, %s",
  async (version, context) => {
    const binary = await released(context, "time", version);
    const path = join(project(context), "time.json");
    const expiry = new Date(Math.ceil(Date.now() / 1000) * 1000 + 2000);
    await recordProvider(path, {
      provider: binary,
      cases: [caseOf("time_rotating", { rotation_rfc3339: expiry.toISOString().replace(".000", "") })],
    });
    await vi.waitUntil(() => Date.now() > expiry.getTime() + 1000, { timeout: 10_000 });
    const report = await checkProvider({ provider: recording(path), shadow: binary });
    expect(report.ok, formatReport(report)).toBe(true);
    expect(report.resources[0].sequences, formatReport(report)).toBe(1);
  },
);

test("a truncated recording is refused by name", async (context) => {
  const path = join(project(context), "cut.json");
  const { provider } = storeProvider();
  await recordProvider(path, { provider, runs: 3 });
  writeFileSync(path, readFileSync(path, "utf8").slice(0, -40));
  await expect(checkProvider({ provider: recording(path), shadow: provider })).rejects.toThrow(
    /cut\.json: line \d+: not valid JSON/,
  );
});

test("a missing recording is written locally, and never in CI", async (context) => {
  const path = join(project(context), "store.json");
  const { provider } = storeProvider();
  const check = () => checkProvider({ provider: recording(path, provider), shadow: provider, runs: 3 });
  vi.stubEnv("CI", "true");
  await expect(check()).rejects.toThrow("never written in CI");
  expect(existsSync(path)).toBe(false);
  vi.stubEnv("CI", "");
  expect((await check()).ok).toBe(true);
  expect(existsSync(path)).toBe(true);
});

test("masks are stored, and what only a refresh could settle is not held against the candidate", async (context) => {
  let reads = 0;
  const backed = (attributes, read) =>
    defineProvider({
      config: { attributes: { url: { type: "string", optional: true } } },
      resources: {
        thing: {
          schema: { attributes: { reads: { type: "number", computed: true }, ...attributes } },
          create: () => ({ reads: 0 }),
          read,
        },
      },
    });
  const path = join(project(context), "thing.json");
  const file = await recordProvider(path, {
    provider: backed({}, () => ({ reads: ++reads })),
    cases: [caseOf("thing", {})],
    ledger: project(context),
  });
  expect(file.types.thing.objects[0].masked).toEqual(["reads"]);
  const candidate = backed({ mode: { type: "string", default: "fast" } }, () => null.backend);
  const report = await checkProvider({ provider: recording(path), shadow: candidate });
  expect(report.ok).toBe(true);
  expect(report.findings[0].message).toContain("Not checked, since it may depend on a refresh");
});

test("a stored recording of format 1 still opens whole", async (context) => {
  const stored = recording(join(ROOT, "fixtures", "formats", "recording-1.json"));
  const report = await checkProvider({ provider: stored, shadow: await released(context, "random", "3.4.1") });
  expect(errorsOf(report)).toEqual(["upgrade-diff min_upper"]);
  expect(report.resources.map(({ sequences }) => sequences)).toEqual([1, 1]);
});
