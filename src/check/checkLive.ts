import { availableParallelism } from "node:os";
import type { ProviderSource } from "../provider/Provider.ts";
import { mapLeaves, markerOf, type Input, type InputObject } from "../values/Input.ts";
import { schemaOf } from "../values/Schema.ts";
import { UsageError } from "../values/UsageError.ts";
import type { Check } from "./Check.ts";
import { checkTypes } from "./checkTypes.ts";
import { configMutations } from "./configMutations.ts";
import { outlineOf } from "./gate/outline.ts";
import { schemaChanges } from "./gate/schemaChanges.ts";
import { describeSetup, type Harness, type Setup } from "./Harness.ts";
import { Lane } from "./Lane.ts";
import { Lanes } from "./Lanes.ts";
import type { Part } from "./Part.ts";
import type { Prepared } from "./prepare.ts";
import type { Finding, Report } from "./Report.ts";
import type { TypeResult } from "./TypeCheck.ts";
import { typeOptions } from "./typeOptions.ts";
import { typesToCheck } from "./typesToCheck.ts";
import { resolveVariables } from "./variables.ts";

function defaultConcurrency({ source, backend }: Setup, validateOnly?: boolean): number {
  if (source.kind === "in-process") return 1;
  if (validateOnly) return Math.min(4, availableParallelism() + 1);
  // A lane waits for one reply at a time, so it takes two to keep a core busy. More only crowd its caches.
  return backend ? 4 : Math.min(16, 2 * availableParallelism());
}

function notChecked({ real, candidate, twin, options }: Check): string[] {
  const reasons: [unknown, string][] = [
    [options.validateOnly, "Everything but validation: only that was asked for."],
    [
      real.source.kind === "plugin",
      "argument-mutation: a plugin runs in its own process, and cannot change our objects.",
    ],
    [
      real.source.detached ?? candidate?.source.detached,
      "Fresh processes for each plan and apply: TF_REATTACH_PROVIDERS attached one running process.",
    ],
    [twin === "replay", "Answers that differ between two processes: the twin was a replay."],
    [twin !== "candidate", "upgrade-error, upgrade-diff and schema-change: there was no candidate build."],
  ];
  return reasons.filter(([applies]) => applies).map(([, reason]) => reason);
}

function withoutFixture(ref: string): never {
  throw new UsageError(`{ "$ref": "${ref}" } needs a fixture stack, and a check that does more than validate`);
}

/** Checks one provider that can be started, beside its twin. With `record`, it has none, and each state is passed on. */
export async function checkLive(
  harness: Harness,
  prepared: Prepared,
  source: ProviderSource,
  record?: Check["record"],
): Promise<Part> {
  const { options, providerConfig: config, env, cases, wholeProvider } = prepared;
  const real = await harness.setUp(source, config, env);
  const candidate = prepared.candidate && (await harness.setUp(prepared.candidate, config, env));
  const types = typesToCheck(prepared, source.name, real.schema);
  const asked = options.shadow as "live" | "replay" | undefined;
  const sameBuild = source.detached ? "replay" : (asked ?? (source.kind === "plugin" ? "live" : "replay"));
  const twin: Report["twin"] = candidate ? "candidate" : record || options.validateOnly ? "none" : sameBuild;
  const attached = source.detached ?? candidate?.source.detached;
  const concurrency = attached ? 1 : (options.concurrency ?? defaultConcurrency(real, options.validateOnly));
  let resolveRef: (ref: string) => Input = withoutFixture;
  const check: Check = {
    harness,
    options,
    real,
    candidate,
    twin,
    record,
    lanes: new Lanes(concurrency, () => new Lane(check)),
    optionsFor: typeOptions(options.types, real.schema, harness.secrets),
    resolve: (input) =>
      mapLeaves(
        resolveVariables(input, (value) => harness.secrets.add(value)),
        (leaf) => (markerOf(leaf) === "$ref" ? resolveRef(String((leaf as InputObject).$ref)) : leaf),
      ),
  };

  const run = (resolve = resolveRef): Promise<TypeResult[]> => {
    resolveRef = resolve;
    return checkTypes(check, types, cases).finally(() => check.lanes.close());
  };
  const { fixture, timeout, validateOnly } = options;
  const results =
    fixture === undefined || validateOnly
      ? await run()
      : await (
          await import("./stack/withFixture.ts")
        ).withFixture(harness, fixture, { source, config, env, timeout }, run);

  const findings: Finding[] = [];
  if (candidate) {
    const blocks = options.cases ? [] : types.map((type) => [type, schemaOf(real.schema, type)!.block] as const);
    if (wholeProvider) blocks.unshift(["provider", real.schema.provider]);
    findings.push(...blocks.flatMap(([type, block]) => schemaChanges(type, outlineOf(block), candidate.schema)));
  } else if (wholeProvider && !validateOnly) findings.push(...(await configMutations(harness, real)));
  return {
    twin,
    providers: [describeSetup(real, "real"), ...(candidate ? [describeSetup(candidate, "candidate")] : [])],
    findings: [...findings, ...results.flatMap((result) => result.findings)],
    releaseFindings: results.flatMap(({ releaseFindings }) => releaseFindings),
    resources: results.map(({ report }) => report),
    notChecked: notChecked(check),
  };
}
