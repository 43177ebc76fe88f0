import { createHash } from "node:crypto";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "rolldown";
import { CACHE, ROOT } from "./binaries.ts";
import { project, tfshadow } from "./run.ts";

export const TOKEN = "token-4f9a1c7e2b";
/** What a careless generator or shrinker would be the first to use as a name. */
const FOREIGN = ["", "a", "b", "0", "name", "test", "default", "public"];

let built;

/** The executable of fixtures/backendPlugin.ts. It is bundled, since a check starts it many times. */
export function backendPlugin() {
  return (built ??= (async () => {
    const [path, staged] = [join(CACHE, "terraform-provider-backend.cjs"), join(CACHE, `backend-${process.pid}.cjs`)];
    const output = { file: staged, format: "cjs", minify: true, postBanner: `#!${process.execPath}` };
    await build({
      input: join(ROOT, "fixtures", "backendPlugin.ts"),
      platform: "node",
      resolve: { mainFields: ["module", "main"] },
      output,
      logLevel: "silent",
    });
    // The bundle looks for the reaper beside itself.
    copyFileSync(join(ROOT, "src", "provider", "reaper.cjs"), `${staged}.reaper`);
    renameSync(`${staged}.reaper`, join(CACHE, "reaper.cjs"));
    chmodSync(staged, 0o755);
    renameSync(staged, path);
    return path;
  })());
}

function isAlive(pid) {
  try {
    // A zombie has ended, and only waits for an init that may never come in a container.
    return process.kill(pid, 0) && !(existsSync("/proc") && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8")));
  } catch {
    return false;
  }
}

/** A backend with foreign objects in it, in a project whose config points at it. */
export function backendIn(cwd, fault = {}) {
  const directory = join(cwd, "backend");
  const temp = join(cwd, "tmp");
  for (const path of [join(directory, "objects"), temp]) mkdirSync(path, { recursive: true });
  const foreign = new Map(
    FOREIGN.map((name) => [
      createHash("sha256").update(name).digest("hex"),
      JSON.stringify({ id: name, name, theirs: true }),
    ]),
  );
  for (const [file, content] of foreign) writeFileSync(join(directory, "objects", file), content);
  writeFileSync(join(cwd, "provider.json"), JSON.stringify({ directory, token: TOKEN }));
  const lines = (name) =>
    existsSync(join(directory, name)) ? readFileSync(join(directory, name), "utf8").split("\n").slice(0, -1) : [];
  const files = () =>
    new Map(
      readdirSync(join(directory, "objects")).map((file) => [
        file,
        readFileSync(join(directory, "objects", file), "utf8"),
      ]),
    );
  const backend = {
    directory,
    providerConfig: { directory, token: TOKEN },
    /** Options for running the CLI in the project. */
    options: { cwd, env: { TMPDIR: temp } },
    inject: (next) => writeFileSync(join(directory, "fault.json"), JSON.stringify(next)),
    injected: () => lines("injected"),
    processes: () => lines("processes").map((line) => JSON.parse(line)),
    /** The names of the objects that are not foreign. */
    live: () => [...files()].filter(([file]) => !foreign.has(file)).map(([, content]) => JSON.parse(content).name),
    foreignTouched: () => [...foreign].some(([file, content]) => files().get(file) !== content),
    /** Processes and scratch directories that are still there after a grace period. */
    async leftovers() {
      const left = () => [
        ...backend
          .processes()
          .map(({ pid }) => pid)
          .filter(isAlive),
        ...readdirSync(temp).filter((name) => name.startsWith("tfshadow-")),
      ];
      for (let waited = 0; left().length > 0 && waited < 10_000; waited += 50) await sleep(50);
      return left();
    },
  };
  backend.inject(fault);
  return backend;
}

export async function checkArguments(...flags) {
  return [
    "check",
    await backendPlugin(),
    "--resource",
    "backend_object",
    "--provider-config",
    "provider.json",
    "--shadow",
    "replay",
    ...flags,
  ];
}

const KINDS = ["error", "crash", "hang", "SIGINT", "SIGKILL"];

/** One run with one fault at a call that the seed picks, then a sweep. Gives everything that is wrong afterwards. */
export async function faultedRun(seed) {
  const [call, after] = createHash("sha256").update(String(seed)).digest();
  const fault = { kind: KINDS[seed % KINDS.length], call: 1 + (call % 30), after: after % 2 === 0 };
  const cwd = project(undefined);
  try {
    const backend = backendIn(cwd, fault);
    const check = await tfshadow(
      await checkArguments("--seed", String(seed), "--runs", "5", "--timeout", "1", "--json"),
      backend.options,
    );
    const leftovers = await backend.leftovers();
    const sweep = await tfshadow(["sweep", "--json"], backend.options);
    const report = JSON.parse(check.stdout || '{"findings":[]}');
    const listed = [
      ...report.findings.flatMap(({ unknownCreates = [] }) => unknownCreates),
      ...[...(report.leaks ?? []), ...JSON.parse(sweep.stdout).unknownCreates].map(({ object }) => object),
    ];
    const live = backend.live();
    const problems = [
      ...live
        .filter((name) => !listed.some((object) => object.includes(name.slice(0, 100))))
        .map((name) => `unaccounted for: ${name}`),
      ...[...leftovers, ...(await backend.leftovers())].map((leftover) => `left: ${leftover}`),
      ...(backend.foreignTouched() ? ["a foreign object was touched"] : []),
      ...(existsSync(join(cwd, ".tfshadow")) ? ["a ledger is left"] : []),
      ...((check.output + sweep.output).includes(TOKEN) ? ["the token was shown"] : []),
    ];
    return { fault, injectedIn: backend.injected()[0], status: check.status, listedAndLive: live.length, problems };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
