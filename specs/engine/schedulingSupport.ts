import { setImmediate as nextTurn } from "node:timers/promises";
import { vi } from "vitest";
import { project } from "../support/run.ts";
import { build, checked } from "../verdict/support.ts";

export const text = { type: "string", optional: true };
export const schema = {
  attributes: {
    id: { type: "string", computed: true, stable: true },
    name: { type: "string", required: true },
    a: text,
    b: text,
  },
};
export const BACKEND = { config: { attributes: { endpoint: text } } };
export const made = ({ planned }) => ({ ...planned, id: planned.name });
export const thing = (hooks = {}) => ({ schema, create: made, update: ({ planned }) => planned, ...hooks });
export const errorsOf = (report) => report.findings.filter(({ severity }) => severity === "error");
export const rulesOf = (report) => errorsOf(report).map(({ rule, resource }) => `${rule} ${resource}`);
export const reportOf = (report, type) => report.resources.find((one) => one.type === type);

export const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const never = () => wait(1e9);
/** A type whose creates take some time. */
export const taking = (ms, hooks = {}) => thing({ create: (request) => wait(ms).then(() => made(request)), ...hooks });

/** Until the test ends, time passes only while a timer is set and all else has come to rest, however busy the machine. */
export function useOwnClock(context) {
  vi.useFakeTimers({ toFake: ["performance", "setTimeout", "clearTimeout", "setInterval", "clearInterval"] });
  let isOver = false;
  const running = (async () => {
    while (!isOver) {
      await vi.dynamicImportSettled();
      for (let turn = 0; turn < 20; turn++) await nextTurn();
      vi.advanceTimersToNextTimer();
    }
  })();
  context.onTestFinished(async () => {
    isOver = true;
    await running;
    vi.useRealTimers();
  });
}

/** Checks every type of a provider that has a backend. */
export const checkBackend = (context, types, options) =>
  checked({
    provider: build(types, BACKEND),
    resources: ["*"],
    disposable: true,
    ledger: project(context),
    ...options,
  });
