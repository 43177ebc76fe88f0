import { serveProvider } from "../../fixtures/serveProvider.ts";
import { differences } from "../../src/values/differences.ts";
import { formatPath } from "../../src/values/Path.ts";
import { fromStateJson } from "../../src/values/stateJson.ts";
import { Actor } from "./Actor.ts";
import { playCli } from "./playCli.ts";
import { playOurs } from "./playOurs.ts";

/** The first place where two logs differ in what `view` shows of an entry, in words. */
function firstDifference(ours, theirs, view) {
  for (let index = 0; index < Math.max(ours.length, theirs.length); index++) {
    const [own, other] = [ours[index], theirs[index]];
    if (other?.verdict === "panic") return undefined;
    const [found] = differences(own && view(own), other && view(other));
    if (!found && other.verdict === "unreadable") return undefined;
    if (!found) continue;
    const { round, command } = own ?? other;
    const sides = `ours ${JSON.stringify(found.expected)}, the CLI's ${JSON.stringify(found.actual)}`;
    return `round ${round} ${command} ${formatPath(found.path)}: ${sides} (${own?.words} / ${other?.words})`;
  }
  return undefined;
}

function compare(scenario, ours, theirs) {
  // Identity came to the CLI in 1.12.
  const identities = theirs.some(({ objects }) => objects?.some(({ identity }) => identity));
  const stored = ({ verdict, objects = [] }) =>
    objects.map(({ json, identity, private: bytes, tainted }) => ({
      state: fromStateJson(scenario.block.type, json),
      tainted,
      // Core keeps what travelled with a value that it cannot read. We drop the whole reply.
      ...(verdict !== "unreadable" && { private: bytes, identity: identities && identity?.json }),
    }));
  // Core loads a state again where we keep the answer, so upgrades are compared only in a plan.
  const calls = ({ command, calls: all }) =>
    all
      .filter(({ method }) => method !== "upgrade" || command === "plan")
      .map((call) => ({ ...call, identity: identities && call.identity }));
  const verdict = theirs.find((entry) => entry.verdict !== "ok" && entry.verdict !== "refused")?.verdict ?? "legal";
  return {
    scenario,
    verdict,
    ours,
    theirs,
    identities,
    disagreement: {
      verdict: firstDifference(ours, theirs, (one) => [one.verdict, one.action, [...one.excused].sort()]),
      state: firstDifference(ours, theirs, stored),
      calls: firstDifference(ours, theirs, calls),
    },
  };
}

/**
 * Plays scenarios through our lifecycle and through the real CLI, against one served provider. Each result has the
 * CLI's `verdict`, and any `disagreement` on verdicts and actions, on the stored state, or on the calls made.
 */
export async function referee(cli, scenarios) {
  const actor = new Actor(scenarios);
  const served = await serveProvider(actor, { onFailure: (error) => console.error(error) });
  try {
    const ours = await playOurs(actor, served, scenarios);
    const theirs = await playCli(cli, actor, served, scenarios);
    return scenarios.map((scenario, index) => ({
      ...compare(scenario, ours[index], theirs[index]),
      corruption: actor.corruptions.get(scenario.type),
    }));
  } finally {
    await served.close();
  }
}
