import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { bundlePlugin } from "./bundlePlugin.ts";
import { project, tfshadow } from "./run.ts";

export const TOKEN = "token-4f9a1c7e2b";
/** What a careless generator or shrinker would be the first to use as a name. */
const FOREIGN = ["", "a", "b", "0", "name", "test", "default", "public"];

export const backendPlugin = () => bundlePlugin("backendPlugin", "backend");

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

/** These strike any call, before or after its effect. */
const ANYWHERE = ["error", "crash", "hang", "SIGINT", "SIGKILL"];
/** These strike an apply after its effect. */
const AFTER_EFFECT = [
  { kind: "refusal", method: "create" },
  { kind: "deadline", method: "create" },
  { kind: "null", method: "create" },
  { kind: "half", method: "create" },
  { kind: "refusal", method: "update" },
];
const FAULTS = ANYWHERE.length + AFTER_EFFECT.length;

const PARENT = 'resource "backend_object" "parent" {\n  name = "{{unique}}p"\n}\n';
const member = (name) =>
  `${PARENT}resource "backend_member" "one" {\n  parent = backend_object.parent.id\n  name = "{{unique}}${name}"\n}\n`;

/** What is checked: a type by itself, a case that renames a member of a parent, or members of a fixture. */
const LAYOUTS = {
  alone: { flags: ["--resource", "backend_object"] },
  "with its parent": {
    flags: ["--resource", "backend_*", "--case", "steps"],
    files: { "steps/1.tf": member("a"), "steps/2.tf": member("b") },
  },
  "in a fixture": {
    flags: ["--resource", "backend_member"],
    files: {
      "parent.tf": PARENT,
      "tfshadow.config.json": {
        fixture: "parent.tf",
        types: { backend_member: { values: { parent: { $ref: "backend_object.parent.id" } } } },
      },
    },
  },
};

function faultOf(seed) {
  const [call, after] = createHash("sha256").update(String(seed)).digest();
  const kind = ANYWHERE[seed % FAULTS];
  if (kind) return { kind, call: 1 + (call % 30), after: after % 2 === 0 };
  const fault = AFTER_EFFECT[(seed % FAULTS) - ANYWHERE.length];
  return { ...fault, call: 1 + (call % (fault.method === "create" ? 5 : 2)), after: true };
}

/** One run with one fault at a call that the seed picks, then a sweep. Gives everything that is wrong afterwards. */
export async function faultedRun(seed) {
  const fault = faultOf(seed);
  const [layout, { flags, files }] = Object.entries(LAYOUTS)[seed % 3];
  const cwd = project(undefined, files);
  try {
    const backend = backendIn(cwd, fault);
    const given = `--provider-config provider.json --shadow replay --seed ${seed} --runs 5 --json${fault.kind === "hang" ? " --timeout 2" : ""}`;
    const check = await tfshadow(["check", await backendPlugin(), ...flags, ...given.split(" ")], backend.options);
    const leftovers = await backend.leftovers();
    const hasLedger = () => existsSync(join(cwd, ".tfshadow"));
    const sweep = async (...more) =>
      hasLedger() ? tfshadow(["sweep", "--json", ...more], backend.options) : { output: "" };
    const swept = await sweep();
    const { unknownCreates = [], leaks = [] } = JSON.parse(swept.stdout ?? "{}");
    const listed = [...unknownCreates, ...leaks].map(({ object }) => object);
    const report = JSON.parse(check.stdout || "null");
    const reported = JSON.stringify([report?.leaks, report?.findings.map((one) => one.unknownCreates)]);
    const live = backend.live();
    const wasKept = hasLedger();
    await sweep("--dismiss");
    const isNamed = (name) =>
      listed.some((object) => object.includes(name.slice(0, 10))) && (!report || reported.includes(name.slice(0, 10)));
    const problems = [
      ...live.filter((name) => !isNamed(name)).map((name) => `unaccounted for: ${name}`),
      ...[...leftovers, ...(await backend.leftovers())].map((leftover) => `left: ${leftover}`),
      ...(backend.foreignTouched() ? ["a foreign object was touched"] : []),
      ...(wasKept === listed.length > 0 ? [] : ["the ledger is not as the sweep says"]),
      ...(hasLedger() ? ["a ledger is left"] : []),
      ...((check.output + swept.output).includes(TOKEN) ? ["the token was shown"] : []),
    ];
    return { fault, layout, injectedIn: backend.injected()[0], listed: listed.length, live: live.length, problems };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
