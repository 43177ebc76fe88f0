import { checkStack } from "tfshadow";
import { afterEach, expect, test, vi } from "vitest";
import { manifest } from "../stack/support.ts";
import { errorsOf, project, tfshadow } from "../support/run.ts";
import { configurable, noteCase, noteConfig } from "./support.ts";

afterEach(() => void vi.useRealTimers());

const text = { type: "string", optional: true };
const attributes = {
  id: { type: "string", computed: true },
  command: text,
  ttl: text,
  lease_duration: text,
  create_duration: text,
  delay: { ...text, computed: true },
};

/** The errors of a stack whose create and delete each take so long, by a clock that we turn. */
async function errorsAfter(seconds, config, { returned = {}, ...options } = {}) {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "performance"] });
  const pause = () => vi.advanceTimersByTimeAsync(seconds * 1000);
  const { provider } = configurable(undefined, {
    schema: { attributes },
    create: async ({ config: given }) => (returned.delay || (await pause()), { ...given, id: "1", ...returned }),
    delete: async () => void (await pause()),
  });
  const manifests = [manifest("Resource", "a", { type: "note", config })];
  return errorsOf(await checkStack({ manifests, providers: { notes: provider }, ...options }));
}

test("a call may take as long as a pause in the config of its object", async () => {
  expect(await errorsAfter(12, { create_duration: "12s" })).toEqual([]);
  expect(await errorsAfter(90, { create_duration: "1m30s" })).toEqual([]);
  expect(await errorsAfter(90, { delay: "1m30s" })).toEqual([]);
});

test("what the user wrote may wait for a minute in any case", async () => {
  expect(await errorsAfter(12, { command: "sleep 12" })).toEqual([]);
});

test("a hang is still found, and a timeout that is set still holds", async () => {
  expect(await errorsAfter(90, { delay: "12s" })).toContain("timeout");
  expect(await errorsAfter(90, { delay: "24h" })).toContain("timeout");
  expect(await errorsAfter(12, { delay: "12s" }, { timeout: 5 })).toContain("timeout");
});

test("a lifetime, or a duration that the provider returns, does not stretch a hang", async () => {
  expect(await errorsAfter(90, { ttl: "1h", lease_duration: "1h" })).toContain("timeout");
  expect(await errorsAfter(90, {}, { returned: { delay: "1h" } })).toContain("timeout");
});

test.skipIf(process.platform === "win32")("the time for which a run is suspended does not count", async (context) => {
  const suspend = `await new Promise((done) => exec("kill -STOP $PPID; sleep 3; kill -CONT $PPID; sleep 0.2", done))`;
  const config = `import { exec } from "node:child_process";${noteConfig(suspend)}`;
  const cwd = project(context, { "tfshadow.config.mjs": config, "case.json": noteCase("a") });
  const { stdout } = await tfshadow(["check", "--case", "case.json", "--timeout", "2", "--json"], { cwd });
  expect(JSON.parse(stdout).findings).toEqual([]);
});
