import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileOf } from "../../src/config/hcl/syntax.ts";
import { configurationHcl } from "../../src/config/hcl/write/configurationHcl.ts";
import { Variables } from "../../src/config/hcl/write/Variables.ts";
import { writeJson } from "../../src/terraform/toStored.ts";
import { parseStateJson } from "../../src/values/stateJson.ts";
import { ROUNDS } from "./drawScenario.ts";

const SOURCE = "tfshadow.invalid/local/ref";

/** The verdict for each of core's headlines. */
const HEADLINES = [
  [/^The backend refused/, "refused"],
  [/value for the write-only attribute/, "write-only"],
  [/^Provider produced invalid plan/, "invalid-plan"],
  [/^Provider produced inconsistent final plan/, "inconsistent-final-plan"],
  [/^Provider (produced inconsistent result|returned invalid result object)/, "inconsistent-result"],
  [/^Provider produced invalid object|resource state transformation/, "invalid-object"],
  [/^.*( is required\n|must have the same type|types must match)/, "unreadable"],
];
const TOLERATED = /produced an (invalid plan|unexpected new value) for (ref_\d+)\.this, but we are tolerating/g;

/** The run as a whole failed, in a way that names no resource. */
class Spoiled extends Error {}

/** One working directory of the CLI. */
class Workspace {
  directory = mkdtempSync(join(tmpdir(), "referee-"));

  constructor(cli, served) {
    this.cli = cli;
    this.env = {
      HOME: this.directory,
      CHECKPOINT_DISABLE: "1",
      GOGC: "400",
      TF_REATTACH_PROVIDERS: JSON.stringify({ [SOURCE]: served.reattach }),
      TF_LOG_CORE: "warn",
      TF_LOG_PATH: this.path("core.log"),
    };
    const required = `terraform {\n  required_providers {\n    ref = { source = "${SOURCE}" }\n  }\n}\n`;
    writeFileSync(this.path("providers.tf"), required);
  }

  path(name) {
    return join(this.directory, name);
  }

  /** Runs a command, and sorts what it says by resource type. */
  async run(scenarios, ...args) {
    writeFileSync(this.env.TF_LOG_PATH, "");
    const [failed, stdout, stderr] = await new Promise((resolve) => {
      const options = { cwd: this.directory, env: this.env, maxBuffer: 2 ** 28 };
      execFile(this.cli, [args[0], "-json", ...args.slice(1)], options, (...result) => resolve(result));
    });
    if (/CRASH/.test(stderr + stdout))
      throw new Spoiled(`panic: ${/!!!\n\n.*?\n\n(?:.*?!!!\n\n)?(.*?)\n/s.exec(stderr)?.[1]}`);
    const entries = new Map(scenarios.map(({ type }) => [type, { verdict: "ok", excused: new Set() }]));
    const events = stdout.split("\n").flatMap((line) => (line.startsWith("{") ? [JSON.parse(line)] : []));
    for (const { type: kind, change, diagnostic } of events) {
      if (kind === "planned_change" && entries.has(change.resource.resource_type) && args[0] === "plan")
        entries.get(change.resource.resource_type).action = change.action;
      if (diagnostic?.severity !== "error") continue;
      const named = /ref_\d+/.exec(JSON.stringify(diagnostic))?.[0];
      const entry = entries.get(named ?? (scenarios.length === 1 ? scenarios[0].type : undefined));
      if (!entry) throw new Spoiled(diagnostic.summary);
      const text = `${diagnostic.summary}\n${diagnostic.detail}`;
      const verdict = HEADLINES.find(([pattern]) => pattern.test(text))?.[1] ?? diagnostic.summary;
      // A broken rule counts for more than the provider's own error beside it.
      if (entry.verdict === "ok" || entry.verdict === "refused")
        Object.assign(entry, { verdict, words: diagnostic.detail });
    }
    if (failed && [...entries.values()].every(({ verdict }) => verdict === "ok")) throw new Error(stdout + stderr);
    for (const [, what, type] of readFileSync(this.env.TF_LOG_PATH, "utf8").matchAll(TOLERATED))
      entries.get(type).excused.add(what === "invalid plan" ? "invalid-plan" : "inconsistent-result");
    return entries;
  }

  /** The state, with exact numbers. */
  get state() {
    const file = this.path("terraform.tfstate");
    return existsSync(file) ? parseStateJson(readFileSync(file, "utf8") || "{}") : {};
  }

  /** Declares these scenarios, and forgets the objects of all others. */
  declare(scenarios, round) {
    const blocks = scenarios.flatMap(({ configs, type, block, createBeforeDestroy }) => {
      const configuration = configs[round] ? { [`${type}.this`]: { config: configs[round], createBeforeDestroy } } : {};
      const context = {
        configuration,
        variables: new Variables(),
        flatName: (address) => address,
        bind: () => ({ block }),
      };
      return configurationHcl(context, `${type}_${round}`);
    });
    writeFileSync(this.path("main.tf"), fileOf(blocks));
    const { state } = this;
    const resources = state.resources?.filter(({ type }) => scenarios.some((scenario) => scenario.type === type));
    if (resources) writeFileSync(this.path("terraform.tfstate"), writeJson({ ...state, resources }));
  }
}

async function playTogether(workspace, actor, all, logs) {
  let scenarios = all;
  const command = async (round, name, ...args) => {
    actor.begin(round, name);
    const entries = await workspace.run(scenarios, name, ...args);
    for (const [type, entry] of entries) Object.assign(entry, { round, command: name, calls: actor.callsOf(type) });
    return entries;
  };
  for (let round = 0; round < ROUNDS && scenarios.length > 0; round++) {
    // One error and no plan is saved, so those at fault leave and the rest are planned again.
    for (let failed = true; failed;) {
      workspace.declare(scenarios, round);
      const entries = await command(round, "plan", "-out=saved");
      const passed = scenarios.filter(({ type }) => entries.get(type).verdict === "ok");
      failed = passed.length < scenarios.length;
      for (const [type, entry] of entries) {
        if (entry.verdict !== "ok") logs.get(type).push({ ...entry, action: undefined });
        else if (!failed) logs.get(type).push({ action: "no-op", ...entry });
      }
      scenarios = passed;
    }
    const entries = await command(round, "apply", "saved");
    const { resources = [] } = workspace.state;
    for (const [type, entry] of entries) {
      const instances = resources.find((resource) => resource.type === type)?.instances ?? [];
      const objects = instances.map(({ attributes, status, private: bytes = "", identity }) => ({
        json: writeJson(attributes),
        private: bytes,
        identity: identity && { json: writeJson(identity) },
        tainted: status === "tainted",
      }));
      logs.get(type).push({ ...entry, objects });
      if (instances.some(({ deposed }) => deposed)) scenarios = scenarios.filter((scenario) => scenario.type !== type);
    }
  }
}

/** What the real CLI makes of each scenario. They share its runs, unless one spoils a run for all. */
export async function playCli(cli, actor, served, scenarios) {
  const workspace = new Workspace(cli, served);
  const logs = new Map(scenarios.map(({ type }) => [type, []]));
  try {
    await playTogether(workspace, actor, scenarios, logs);
    return [...logs.values()];
  } catch (error) {
    if (!(error instanceof Spoiled)) throw error;
    if (scenarios.length === 1) return [[...logs.get(scenarios[0].type), { verdict: "panic", words: error.message }]];
    const half = scenarios.length >> 1;
    return [
      ...(await playCli(cli, actor, served, scenarios.slice(0, half))),
      ...(await playCli(cli, actor, served, scenarios.slice(half))),
    ];
  } finally {
    rmSync(workspace.directory, { recursive: true, force: true });
  }
}
