// Lifecycles per second of random_string (create, re-plan, replace, re-plan, destroy): the CLI, the wire and tfshadow.
// Usage: npm run bench -- [LIFECYCLES]
import { execFile } from "node:child_process";
import { rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import buildPackage from "../specs/support/buildPackage.ts";
import { caseOf } from "../fixtures/storeProvider.ts";
import { providerBinary, tofuBinary } from "../specs/support/binaries.ts";
import { project, tfshadow, userProject, vitest } from "../specs/support/run.ts";
import { SHARING } from "../src/runtime/SharedWorkers.ts";
import { checkProvider } from "../src/index.ts";
import { launch } from "../src/plugin/launch.ts";
import { pluginProvider } from "../src/plugin/pluginProvider.ts";
import { Scratch } from "../src/provider/Scratch.ts";
import { CALLS_PER_PROCESS } from "../src/runtime/Worker.ts";

buildPackage(undefined);
const runs = Number(process.argv[2] ?? 5000);
const binary = await providerBinary(undefined, "random", "3.9.0");
const lengths = [8, 9];
const lifecycle = caseOf("random_string", ...lengths.map((length) => ({ length })));
const made = [];

async function perSecond(count, work) {
  const started = performance.now();
  await work();
  return (1000 * count) / (performance.now() - started);
}

/** `test` of the real CLI, one process for each core, ten files in each. `init` is not timed. */
async function peer(cli) {
  const FILES = 10;
  const run = (name, command, length) =>
    `run "${name}" {\n  command = ${command}\n  variables {\n    length = ${length}\n  }\n}\n`;
  const test = lengths
    .map((length) => run(`apply_${length}`, "apply", length) + run(`plan_${length}`, "plan", length))
    .join("");
  const main = `terraform {\n  required_providers {\n    random = { source = "registry.terraform.io/hashicorp/random" }\n  }\n}
variable "length" {}\nresource "random_string" "this" {\n  length = var.length\n}\n`;
  const files = {
    "main.tf": main,
    ...Object.fromEntries(Array.from({ length: FILES }, (_, index) => [`${index}.tftest.hcl`, test])),
  };
  const directories = Array.from({ length: availableParallelism() }, () => project(undefined, files));
  made.push(...directories);
  const env = (cwd) => ({ PATH: process.env.PATH, HOME: cwd, CHECKPOINT_DISABLE: "1" });
  const everywhere = (...args) =>
    Promise.all(directories.map((cwd) => promisify(execFile)(cli, args, { cwd, env: env(cwd) })));
  await everywhere("init", `-plugin-dir=${join(dirname(binary), "../../../../..")}`);
  return perSecond(FILES * directories.length, () => everywhere("test"));
}

/** The bytes of the calls that one lifecycle makes in a reused process. */
async function captureCalls() {
  const byProcess = [];
  const start = async (options) => {
    const connection = await launch(binary, options);
    const calls = (byProcess[byProcess.length] = []);
    const channel = {
      call: (path, bytes) => (calls.push([path, Buffer.from(bytes)]), connection.channel.call(path, bytes)),
    };
    return pluginProvider("random", { ...connection, channel }, options.schema);
  };
  const record = async (count) => {
    await checkProvider({
      provider: { name: "random", kind: "plugin", start },
      cases: [lifecycle],
      runs: count,
      shadow: "replay",
      concurrency: 1,
    });
    return byProcess.at(-1);
  };
  const before = (await record(1)).length;
  return (await record(2)).slice(before);
}

/** Those calls sent bare: the same transport, as many at once, and processes that are replaced as often. */
async function floor(calls, live) {
  const scratch = new Scratch();
  let left = runs;
  async function host() {
    while (left > 0) {
      const [real, twin] = await Promise.all((live ? [0, 1] : [0]).map(() => launch(binary, { scratch })));
      let served = 0;
      const guest = async () => {
        for (; served < CALLS_PER_PROCESS && left-- > 0; served += calls.length) {
          for (const [path, bytes] of calls) {
            await Promise.all([
              real.channel.call(path, bytes),
              path.includes("Apply") || twin?.channel.call(path, bytes),
            ]);
          }
        }
      };
      await Promise.all(Array.from({ length: SHARING.each }, guest));
      await Promise.all([real.close(), twin?.close()]);
    }
  }
  return perSecond(runs, () => Promise.all(Array.from({ length: SHARING.workers }, host))).finally(() =>
    scratch.remove(),
  );
}

function succeeded({ status, output }) {
  if (status !== 0) throw new Error(output);
}

async function ours(shadow) {
  const options = { cases: ["case.json"], runs, shadow };
  const spec = `import { plugin } from "tfshadow"; import { describeProvider } from "tfshadow/vitest";
    describeProvider("random", { provider: plugin(${JSON.stringify(binary)}), ...${JSON.stringify(options)} });`;
  const cwd = userProject(undefined, { "case.json": lifecycle, "random.spec.js": spec });
  made.push(cwd);
  const args = ["check", binary, "--case", "case.json", "--runs", String(runs), "--shadow", shadow];
  return {
    cli: await perSecond(runs, () => tfshadow(args, { cwd }).then(succeeded)),
    vitest: await perSecond(runs, () => vitest([], { cwd }).then(succeeded)),
  };
}

const peers = { "tofu test": await peer(await tofuBinary(undefined)) };
await peer("terraform").then(
  (rate) => (peers["terraform test"] = rate),
  () => console.log("terraform is not installed, so tofu alone is the peer."),
);
const best = Math.max(...Object.values(peers));
const rows = {};
const add = (name, rate, bare) =>
  (rows[name] = {
    "ms each": +(1000 / rate).toFixed(2),
    "per second": +rate.toFixed(1),
    "× peer": +(rate / best).toFixed(1),
    ...(bare && { "% of floor": Math.round((100 * rate) / bare) }),
  });
for (const [name, rate] of Object.entries(peers)) add(name, rate);

const calls = await captureCalls();
for (const shadow of ["replay", "live"]) {
  const bare = await floor(calls, shadow === "live");
  const { cli, vitest: suite } = await ours(shadow);
  add(`floor, ${shadow}`, bare);
  add(`tfshadow check, ${shadow}`, cli, bare);
  add(`vitest, ${shadow}`, suite, bare);
}
console.log(
  `${runs} lifecycles of ${calls.length} calls, ${SHARING.workers * SHARING.each} at once, ${availableParallelism()} cores`,
);
console.table(rows);
for (const directory of made) rmSync(directory, { recursive: true });
