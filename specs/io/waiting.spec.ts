import { checkStack } from "tfshadow";
import { afterEach, expect, test, vi } from "vitest";
import { manifest } from "../stack/support.ts";
import { errorsOf, project, tfshadow } from "../support/run.ts";
import { configurable, noteCase, noteConfig } from "./support.ts";

afterEach(() => void vi.useRealTimers());

/** The errors of a stack whose create and delete each take so long, by a clock that we turn. */
async function errorsAfter(seconds, text, options = {}) {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "performance"] });
  const pause = () => vi.advanceTimersByTimeAsync(seconds * 1000);
  const { provider } = configurable(undefined, {
    create: async ({ planned }) => (await pause(), { ...planned, id: "1" }),
    delete: async () => void (await pause()),
  });
  const manifests = [manifest("Resource", "a", { type: "note", config: { text } })];
  return errorsOf(await checkStack({ manifests, providers: { notes: provider }, ...options }));
}

test("a call may take as long as a duration in its config or state", async () => {
  expect(await errorsAfter(12, "12s")).toEqual([]);
  expect(await errorsAfter(90, "1m30s")).toEqual([]);
});

test("what the user wrote may wait for a minute in any case", async () => {
  expect(await errorsAfter(12, "sleep 12")).toEqual([]);
});

test("a hang is still found, and a timeout that is set still holds", async () => {
  expect(await errorsAfter(90, "12s")).toContain("timeout");
  expect(await errorsAfter(90, "24h")).toContain("timeout");
  expect(await errorsAfter(12, "12s", { timeout: 5 })).toContain("timeout");
});

test.skipIf(process.platform === "win32")("the time for which a run is suspended does not count", async (context) => {
  const suspend = `await new Promise((done) => exec("kill -STOP $PPID; sleep 3; kill -CONT $PPID; sleep 0.2", done))`;
  const config = `import { exec } from "node:child_process";${noteConfig(suspend)}`;
  const cwd = project(context, { "tfshadow.config.mjs": config, "case.json": noteCase("a") });
  const { stdout } = await tfshadow(["check", "--case", "case.json", "--timeout", "2", "--json"], { cwd });
  expect(JSON.parse(stdout).findings).toEqual([]);
});
