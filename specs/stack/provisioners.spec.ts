import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkStack, formatReport, localExec, withStack } from "tfshadow";
import { expect, test } from "vitest";
import { directory, ref, rules, thing, world } from "./support.ts";

const running = (config, values = {}) => thing("a", values, { provisioners: [{ type: "local-exec", config }] });

test("a provisioner runs once after a create, and not for the shadow, an update or a dry run", async () => {
  const commands = [];
  const provisioners = { "local-exec": localExec(async ({ program, args }) => (commands.push([program, ...args]), 0)) };
  const manifests = [running({ command: ["register", ref("self.id")] })];
  await withStack({ manifests, providers: world().providers, provisioners }, async (stack) => {
    await stack.dryRun();
    await stack.apply();
    await stack.apply({ config: { "thing.a": { note: "changed" } } });
  });
  expect(commands).toEqual([["register", "id1"]]);
});

test("a failure taints the object, and the next apply replaces it", async () => {
  const statuses = [3, 0];
  const { providers, log } = world();
  const provisioners = { "local-exec": localExec(async () => statuses.shift()) };
  await withStack({ manifests: [running({ command: "x" })], providers, provisioners }, async (stack) => {
    const tainted = () => stack.state().root.resources["thing.a"].primary.tainted;
    expect(await stack.apply()).toMatchObject([{ rule: "stack-error", cause: "provisioner local-exec" }]);
    expect(tainted()).toBe(true);
    expect(await stack.apply()).toEqual([]);
    expect(tainted()).toBe(false);
  });
  expect(log.join()).toBe("create a,delete a,create a,delete a");
});

test("a failed command is shown with its output, less secrets, and its object is destroyed", async () => {
  const { providers, objects } = world();
  const config = { command: 'echo "no login for $PW" >&2; exit 4', environment: { PW: ref("self.password") } };
  const report = await checkStack({ manifests: [running(config, { password: "hunter2hunter2" })], providers });
  expect(formatReport(report)).toMatch(/ended with status 4\n.*no login for \(sensitive\)/);
  expect(objects.size).toBe(0);
});

test("a command gets values as data, in a scratch directory, with a minimal environment", async (context) => {
  process.env.STACK_PRIVATE = "ours";
  context.onTestFinished(() => void delete process.env.STACK_PRIVATE);
  const out = join(directory(), "out");
  const note = `$(echo run); "quoted" 'too' \`echo run\``;
  const script = 'printf "%s\\n" "$NOTE" "$1" "$(cat)" "${STACK_PRIVATE-unset}" "$PWD" > "$OUT"';
  const value = ref("self.note");
  const config = { command: ["sh", "-c", script, "sh", value], environment: { NOTE: value, OUT: out }, stdin: value };
  expect((await checkStack({ manifests: [running(config, { note })], providers: world().providers })).ok).toBe(true);
  const lines = readFileSync(out, "utf8").split("\n");
  expect(lines.slice(0, 4)).toEqual([note, note, note, "unset"]);
  expect(lines[4]).toMatch(/tfshadow-\w+\/work$/);
  expect(existsSync(lines[4])).toBe(false);
});

test.each([
  [{ command: { $concat: ["echo ", ref("self.note")] } }, "shell text must be written out"],
  [{ command: ["bash", "-ec", ref("self.note")] }, "shell text must be written out"],
  [{ comand: "true" }, "no such field"],
])("%j is refused before anything is created", async (config, message) => {
  const { providers, log } = world();
  const report = await checkStack({ manifests: [thing("first"), running(config)], providers });
  expect(formatReport(report)).toContain(message);
  expect(report.ok).toBe(false);
  expect(log).toEqual([]);
});

test.each([[{ command: "sleep 600" }], [{ command: ["no-such-program"] }]])(
  "%j fails the run, and is cleared up",
  async (config) => {
    const { providers, objects } = world();
    const report = await checkStack({ manifests: [running(config)], providers, timeout: 0.3 });
    expect(rules(report)).toEqual(["stack-error thing.a"]);
    expect(objects.size).toBe(0);
  },
);
