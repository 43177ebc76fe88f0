// Recording, replaying and mutation-checking one in-process call: ours, against the same steps on Node's built-ins.
// Usage: npx tsx bench/copying.ts
import { isDeepStrictEqual } from "node:util";
import { callOf } from "../src/provider/Call.ts";
import { METHODS } from "../src/provider/METHODS.ts";
import { ComponentFactory } from "../src/shadow/ComponentFactory.ts";

const provider = async ({ state }) => ({ diagnostics: [], state, private: "", identity: null });

async function ours(request) {
  const factory = new ComponentFactory(
    () => ({ handler: (call) => provider(call.request), isolated: false }),
    () => {},
  );
  const call = callOf("refresh", METHODS.refresh, request, { type: "thing", address: "thing.this" });
  await factory.real.handler("provider", "")(call);
  await factory.shadow.handler("provider", "")(call);
  factory.close();
  return factory.errors().length + factory.mutations().length === 0;
}

/** The same six copies and four comparisons. */
async function builtIn(request) {
  const recorded = structuredClone(request);
  const given = structuredClone(recorded);
  const returned = await provider(given);
  const untouched = isDeepStrictEqual(recorded, given);
  const [watched, kept] = [structuredClone(returned), structuredClone(returned)];
  const handedOut = [structuredClone(returned), structuredClone(kept)];
  const later = isDeepStrictEqual(recorded, given) && isDeepStrictEqual(watched, returned);
  return handedOut && untouched && later && isDeepStrictEqual(recorded, request);
}

const rule = (index) => ({
  id: `rule-${index}`,
  port: index,
  enabled: true,
  note: null,
  cidrs: [`10.0.${index % 256}.0/24`],
  tags: { team: "platform" },
});
const states = {
  small: { id: "a1", name: "example", size: 3, labels: { env: "test" }, rule: [rule(1)] },
  "1 MB": { id: "a1", rule: Array.from({ length: 9000 }, (_, index) => rule(index)) },
};

async function microseconds(job, request) {
  const rounds = [];
  for (let round = 0; round < 5; round++) {
    const started = performance.now();
    let count = 0;
    for (; performance.now() - started < 400; count++)
      if (!(await job(request))) throw new Error("the job saw a difference");
    rounds.push((1000 * (performance.now() - started)) / count);
  }
  return rounds.sort((a, b) => a - b)[2];
}

const rows = {};
for (const [name, state] of Object.entries(states)) {
  const request = { type: "thing", address: "thing.this", state, private: "", identity: null };
  const [a, b] = [await microseconds(ours, request), await microseconds(builtIn, request)];
  rows[name] = {
    bytes: JSON.stringify(state).length,
    "ours, µs": Math.round(a),
    "built-ins, µs": Math.round(b),
    ratio: +(b / a).toFixed(1),
  };
}
console.table(rows);
