import { Commands } from "../../src/check/walk/Commands.ts";
import { faultOf } from "../../src/lifecycle/faultOf.ts";
import { Refusal } from "../../src/lifecycle/Refusal.ts";
import { Channel } from "../../src/plugin/Channel.ts";
import { pluginProvider } from "../../src/plugin/pluginProvider.ts";
import { toConfig } from "../../src/values/toConfig.ts";
import { ROUNDS } from "./drawScenario.ts";

function verdictOf(error) {
  if (error instanceof Refusal) return "refused";
  const { rule, cause, violations } = faultOf(error);
  if (cause?.startsWith("unreadable")) return "unreadable";
  return violations[0]?.message.includes("write-only") ? "write-only" : rule;
}

async function playOne(actor, provider, { type, block, configs, createBeforeDestroy }) {
  const log = [];
  const side = { provider, schema: await provider.schema(), renew: async () => {} };
  const commands = new Commands({ type, options: {}, rereads: 0 }, side, ({ rule }) => log.at(-1).excused.add(rule));
  const { instance } = commands;
  const command = async (round, name, run) => {
    const entry = { round, command: name, verdict: "ok", excused: new Set() };
    log.push(entry);
    actor.begin(round, name);
    await commands.next();
    await run(entry).catch((error) => Object.assign(entry, { verdict: verdictOf(error), words: error.message }));
    entry.calls = actor.callsOf(type);
    return entry;
  };
  for (let round = 0; round < ROUNDS; round++) {
    const input = configs[round];
    const config = input && { planned: toConfig(block, input, "plan"), known: toConfig(block, input, "apply") };
    let plan;
    const planned = await command(round, "plan", async (entry) => {
      plan = config ? await commands.plan(config) : await instance.refresh().then(() => instance.planDestroy());
      entry.action = config ? plan.action : plan ? "delete" : "no-op";
    });
    if (planned.verdict !== "ok") break;
    const applied = await command(round, "apply", () =>
      config ? commands.apply(plan, config.known, createBeforeDestroy) : instance.destroy(plan),
    );
    applied.objects = instance.holdings.objects;
    if (applied.objects.length > (instance.stored ? 1 : 0)) break;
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
