import { graphAt } from "../../src/config/graphAt.ts";
import { noCounts } from "../../src/driver/Walker.ts";
import { Channel } from "../../src/plugin/Channel.ts";
import { pluginProvider } from "../../src/plugin/pluginProvider.ts";
import { invoke } from "../../src/provider/Call.ts";
import { formatDiagnostics } from "../../src/provider/formatDiagnostics.ts";
import { applyPlan } from "../../src/terraform/applyPlan.ts";
import { Deployment } from "../../src/terraform/Deployment.ts";
import { planGraph } from "../../src/terraform/planGraph.ts";
import { instancesIn, prune } from "../../src/terraform/State.ts";
import { ROUNDS } from "./drawScenario.ts";

function verdictOf({ rule, cause, violations }) {
  if (rule === "provider-error") return "refused";
  if (cause?.startsWith("unreadable")) return "unreadable";
  return violations[0]?.message.includes("write-only") ? "write-only" : rule;
}

async function playOne(actor, provider, { type, configs, createBeforeDestroy }) {
  const log = [];
  const bound = { name: "actor", schema: await provider.schema() };
  const deployment = new Deployment({
    components: { handler: () => (call) => invoke(provider, call) },
    providerOf: () => bound,
    hooks: () => ({}),
    renew: async () => {},
    counts: noCounts,
  });
  const command = async (round, name, run) => {
    actor.begin(round, name);
    const result = await run();
    const faults = deployment.journal.faults.splice(0);
    const [halt, refusal] = [faults.find(({ halts }) => halts), deployment.journal.results.find(({ stage }) => stage)];
    const entry = {
      round,
      command: name,
      verdict: halt ? verdictOf(halt) : refusal ? "refused" : "ok",
      words: halt?.message ?? (refusal && formatDiagnostics(refusal.errors)),
      excused: new Set(faults.filter(({ excused }) => excused).map(({ rule }) => rule)),
      calls: actor.callsOf(type),
    };
    log.push(entry);
    return [entry, result];
  };
  for (let round = 0; round < ROUNDS; round++) {
    const config = configs[round];
    const graph = config ? graphAt({ [`${type}.this`]: { config, createBeforeDestroy } }, {}) : [];
    deployment.journal.results.length = 0;
    const [planned, plan] = await command(round, "plan", () => planGraph(deployment, graph));
    if (planned.verdict !== "ok") break;
    planned.action = plan.changes[0]?.action ?? "no-op";
    const [applied] = await command(round, "apply", () => applyPlan(deployment, plan));
    prune(deployment.state);
    const [{ stored = null, deposed = [] } = {}] = instancesIn(deployment.state);
    applied.objects = [stored, ...deposed.map((old) => old.stored)].filter(Boolean);
    if (deposed.length > 0) break;
  }
  return log;
}

/** What our lifecycle makes of each scenario, over the wire: an entry for each plan and each apply. */
export async function playOurs(actor, served, scenarios) {
  const channel = new Channel({ path: served.reattach.Addr.String });
  const provider = pluginProvider("the actor", { version: 6, channel, close: async () => channel.close() });
  try {
    const logs = [];
    for (const scenario of scenarios) logs.push(await playOne(actor, provider, scenario));
    return logs;
  } finally {
    await provider.close();
  }
}
