import * as v from "valibot";

export const isSource = (given: unknown): boolean => typeof (given as { start?: unknown } | null)?.start === "function";
const isSide = (given: unknown): boolean =>
  isSource(given) || (given as { kind?: unknown } | null)?.kind === "recording";
export const whole = (least: number): v.GenericSchema =>
  v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(least)));
export const positive = v.optional(v.pipe(v.number(), v.gtValue(0)));
export const flag = v.optional(v.boolean());
export const text = v.optional(v.string());
const texts = v.optional(v.array(v.string()));
const functions = v.optional(v.record(v.string(), v.function()));
export const object = v.custom(
  (given) => typeof given === "object" && given !== null && !Array.isArray(given),
  "expected an object",
);

export const runOptionEntries = {
  log: v.optional(v.union([v.boolean(), v.function()])),
  timeout: positive,
  maxApplies: whole(2),
  rate: positive,
  ledger: text,
  signal: v.optional(v.instance(AbortSignal)),
};

const typeOptions = v.strictObject({
  examples: v.optional(v.array(object)),
  values: v.optional(object),
  importId: v.optional(v.union([v.string(), v.function()])),
  importIgnore: texts,
  drift: functions,
  remote: flag,
  invariants: functions,
  createBeforeDestroy: flag,
});

/** `CheckOptions`, for callers that no compiler has checked: config files, and specs, which vitest only strips of types. */
export const checkOptionsShape = v.strictObject({
  ...runOptionEntries,
  provider: v.custom(
    (given) => [given].flat().length > 0 && [given].flat().every(isSide),
    "expected the result of plugin(), defineProvider() or recording(), or a list of them",
  ),
  shadow: v.optional(
    v.custom(
      (given) => isSource(given) || given === "live" || given === "replay",
      'expected a provider, "live" or "replay"',
    ),
  ),
  resources: v.optional(v.pipe(v.array(v.string()), v.minLength(1, "name at least one type, or leave this out"))),
  parents: texts,
  examples: v.optional(v.array(v.pipe(v.string(), v.nonEmpty("give a path")))),
  cases: v.optional(v.array(v.union([v.string(), object]))),
  regressions: text,
  fixture: v.optional(v.union([v.string(), v.array(v.unknown()), object])),
  providerConfig: v.optional(v.union([v.string(), object])),
  env: v.optional(v.record(v.string(), text)),
  types: v.optional(v.record(v.string(), typeOptions)),
  runs: whole(1),
  seed: whole(Number.MIN_SAFE_INTEGER),
  validateOnly: flag,
  disposable: flag,
  inventory: v.optional(v.pipe(v.string(), v.trim(), v.nonEmpty("give a command, or leave this out"))),
  strict: flag,
  timeBudget: positive,
  concurrency: whole(1),
  rereads: whole(0),
  baseline: text,
  onProgress: v.optional(v.function()),
});
