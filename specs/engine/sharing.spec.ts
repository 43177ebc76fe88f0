import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkProvider } from "tfshadow";
import { expect, test } from "vitest";
import { caseOf, storeProvider } from "../../fixtures/storeProvider.ts";
import { project } from "../support/run.ts";

/** A provider that passes for a plugin, and notes the most creates that one of its instances had in flight. */
async function run(onCreate = (_instance, _directory) => {}, options = {}) {
  const seen = { most: 0, instances: 0 };
  let directory;
  const { provider: source } = storeProvider(({ create }) => {
    const [instance, own] = [{ running: 0 }, directory];
    seen.instances++;
    return {
      async create(request) {
        seen.most = Math.max(seen.most, ++instance.running);
        await new Promise((resolve) => setTimeout(resolve, 2));
        try {
          onCreate(instance, own);
        } finally {
          instance.running--;
        }
        return create(request);
      },
    };
  });
  const provider = {
    ...source,
    kind: "plugin",
    start: (given) => ((directory = given.scratch.directories.work), source.start(given)),
  };
  const report = await checkProvider({
    provider,
    shadow: "replay",
    cases: [caseOf({ name: "a" })],
    runs: 200,
    ...options,
  });
  return { ...seen, report };
}

test("uneventful sequences of a plugin without a backend come to share processes", async () => {
  const { most, report } = await run();
  expect(most).toBeGreaterThan(1);
  expect(report.findings).toEqual([]);
  expect(report.resources[0].applies).toBe(400);
});

test("never if it writes to its directory, or has a backend", async (context) => {
  expect((await run((_, directory) => writeFileSync(join(directory, "file"), ""))).most).toBe(1);
  expect((await run(undefined, { env: { TOKEN: "x" }, runs: 40, ledger: project(context) })).most).toBe(1);
});

test("a crash that comes only in company, as calls do in core, is one finding and changes no figure", async () => {
  const { most, report } = await run(({ running }) => running > 1 && null.crash);
  expect(most).toBeGreaterThan(1);
  expect(report.findings).toMatchObject([{ rule: "crash", severity: "error", flaky: { failed: 1 } }]);
  expect(report.resources[0].applies).toBe(400);
});
