import { availableParallelism } from "node:os";
import type { ProviderSource } from "../provider/Provider.ts";
import { isDataSource, schemaOf, typeNames, type ProviderSchema } from "../values/Schema.ts";
import { UsageError } from "../values/UsageError.ts";
import type { Check } from "./Check.ts";
import { checkCase } from "./checkCase.ts";
import { outlineOf } from "./gate/outline.ts";
import { schemaChanges } from "./gate/schemaChanges.ts";
import { defaultRuns } from "./generation.ts";
import { describeSetup, takesConfig, type Harness, type Setup } from "./Harness.ts";
import { Lane } from "./Lane.ts";
import { Lanes } from "./Lanes.ts";
import type { Part } from "./Part.ts";
import type { Prepared } from "./prepare.ts";
import type { Report } from "./Report.ts";
import { listTypes, selectTypes } from "./selectTypes.ts";
import { TypeCheck, type TypeResult } from "./TypeCheck.ts";
import { typeOptions } from "./typeOptions.ts";
import { resolveVariables } from "./variables.ts";

/** The types that a check is about. A provider that takes config is driven only for types that the user names. */
export function typesToCheck({ options, cases }: Prepared, name: string, schema: ProviderSchema): string[] {
  const names = typeNames(schema);
  for (const { name: file, sequence } of options.cases ? cases : []) {
    if (schemaOf(schema, sequence.resource)) continue;
    throw new UsageError(
      `${file}: resource: there is no type "${sequence.resource}"; there are: ${listTypes(names, sequence.resource)}`,
    );
  }
  const named = options.resources ? selectTypes(names, options.resources) : names;
  const types = options.cases
    ? named.filter((type) => cases.some(({ sequence }) => sequence.resource === type))
    : named;
  if (types.length === 0)
    throw new UsageError(
      options.cases ? "none of the cases is of a selected type" : `${name} has no resource types or data sources`,
    );
  if (options.resources || options.cases || options.validateOnly || !takesConfig(schema)) return types;
  throw new UsageError(
    `${name} takes provider config, so it may create and delete real things. Name the types to check with ` +
      `--resource TYPE (the resources option), and give any config with --provider-config FILE; or use --validate-only, ` +
      `which configures nothing. The types are: ${listTypes(names)}`,
  );
}

function defaultConcurrency({ source, backend }: Setup, validateOnly?: boolean): number {
  if (source.kind === "in-process") return 1;
  if (validateOnly) return Math.min(4, availableParallelism() + 1);
  // A lane mostly waits for one reply, so it takes several to keep a core busy.
  return backend ? 4 : Math.min(16, 4 * availableParallelism());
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

/** Checks one provider that can be started, beside its twin. With `record`, it has none, and each state is passed on. */
export async function checkLive(
  harness: Harness,
  prepared: Prepared,
  source: ProviderSource,
  record?: Check["record"],
): Promise<Part> {
  const { options, providerConfig, env, cases } = prepared;
  const real = await harness.setUp(source, providerConfig, env);
  const candidate = prepared.candidate && (await harness.setUp(prepared.candidate, providerConfig, env));
  const types = typesToCheck(prepared, source.name, real.schema);
  const asked = options.shadow as "live" | "replay" | undefined;
  const sameBuild = source.detached ? "replay" : (asked ?? (source.kind === "plugin" ? "live" : "replay"));
  const twin: Report["twin"] = candidate ? "candidate" : record || options.validateOnly ? "none" : sameBuild;
  const attached = source.detached ?? candidate?.source.detached;
  const concurrency = attached ? 1 : (options.concurrency ?? defaultConcurrency(real, options.validateOnly));
  const check: Check = {
    harness,
    options,
    real,
    candidate,
    twin,
    record,
    lanes: new Lanes(concurrency, () => new Lane(check)),
    optionsFor: typeOptions(options.types, real.schema, harness.secrets),
    resolve: (input) => resolveVariables(input, (value) => harness.secrets.add(value)),
  };
  const selected = cases.filter(({ sequence }) => types.includes(sequence.resource));
  for (const named of selected) checkCase(check, named);

  const results = await checkTypes(check, types, concurrency, async (one, type) => {
    if (record && isDataSource(type)) return;
    await one.runCases(
      selected.filter(({ sequence }) => sequence.resource === type),
      options.cases ? (options.runs ?? 1) : 1,
    );
    if (!options.cases)
      await one.generate(
        options.runs ?? defaultRuns(types.length, options.validateOnly ?? false, schemaOf(real.schema, type)!.block),
      );
  }).finally(() => check.lanes.close());

  const outlines = options.cases ? [] : types.map((type) => [type, schemaOf(real.schema, type)!.block] as const);
  if (prepared.wholeProvider) outlines.unshift(["provider", real.schema.provider]);
  return {
    twin,
    providers: [describeSetup(real, "real"), ...(candidate ? [describeSetup(candidate, "candidate")] : [])],
    findings: [
      ...(candidate
        ? outlines.flatMap(([type, block]) => schemaChanges(type, outlineOf(block), candidate.schema))
        : []),
      ...results.flatMap(({ findings }) => findings),
    ],
    releaseFindings: results.flatMap(({ releaseFindings }) => releaseFindings),
    resources: results.map(({ report }) => report),
    notChecked: notChecked(check),
  };
}

/** Checks a few types at a time, each with a fair share of the time that is left. The first error ends them all. */
async function checkTypes(
  check: Check,
  types: string[],
  concurrency: number,
  work: (one: TypeCheck, type: string) => Promise<void>,
): Promise<TypeResult[]> {
  const { timeBudget = Infinity, onProgress, validateOnly } = check.options;
  const end = performance.now() + timeBudget * 1000;
  // Types of one backend may get in each other's way, and one type alone keeps its lanes busy enough.
  const workers = check.real.backend && !validateOnly ? 1 : Math.min(concurrency, types.length);
  const results: TypeResult[] = [];
  const found = new Map<string, number>();
  const progress = { types: types.length, typesDone: 0, sequences: 0, findings: 0 };
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < types.length) {
      const index = next++;
      const [type, now] = [types[index] as string, performance.now()];
      const deadline = now + (end - now) / Math.ceil((types.length - index) / workers);
      const one = new TypeCheck(check, type, deadline, (findings) => {
        progress.sequences++;
        progress.findings += findings - (found.get(type) ?? 0);
        found.set(type, findings);
        onProgress?.({ ...progress, type });
      });
      await work(one, type);
      results[index] = one.result();
      progress.typesDone++;
    }
  };
  const errors: unknown[] = [];
  await Promise.all(
    Array.from({ length: workers }, () =>
      worker().catch((error: unknown) => (errors.push(error), check.harness.interrupt())),
    ),
  );
  if (errors.length > 0) throw errors[0];
  return results;
}
