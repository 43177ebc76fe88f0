import { createHash } from "node:crypto";
import type { ResourceCase } from "../config/ResourceCase.ts";
import { expandUnique, UNIQUE, uniquePrefix } from "../config/unique.ts";
import type { Generator } from "../generate/Generator.ts";
import { Instance } from "../lifecycle/Instance.ts";
import { Refusal } from "../lifecycle/Refusal.ts";
import { subjectOf } from "../lifecycle/Subject.ts";
import { errorDiagnostic, type Diagnostic } from "../provider/Provider.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { copy } from "../values/copy.ts";
import type { InputObject } from "../values/Input.ts";
import { isDataSource, schemaOf } from "../values/Schema.ts";
import { toConfig } from "../values/toConfig.ts";
import { ValueError } from "../values/ValueError.ts";
import type { Check } from "./Check.ts";
import type { Lane } from "./Lane.ts";
import { Stopped } from "./Limits.ts";
import type { ResourceReport } from "./Report.ts";
import { Secrets } from "./Secrets.ts";

/** More than this many configs that break validation itself show nothing new. */
const MAX_SUSPECTS = 5;

/** A type's own seed, so that it gets the same sequences whichever others are checked beside it. */
export function seedFor(seed: number, name: string): number {
  return createHash("sha256").update(`${seed} ${name}`).digest().readUInt32BE() >>> 1;
}

/** A generator that asks the real side what is valid. `next` also gives the configs that made validation crash or hang. */
export async function sequenceSource(
  check: Check,
  report: ResourceReport,
): Promise<{ generator: Generator; next(): Promise<ResourceCase | undefined> }> {
  // fast-check is slow to load, and a run of given cases does without it.
  const { createGenerator } = await import("../generate/createGenerator.ts");
  const { harness, real, candidate, options } = check;
  const { type } = report;
  const { block } = schemaOf(real.schema, type)!;
  const hints = check.optionsFor(type);
  const prefix = uniquePrefix();
  const shown = (text: string): string => harness.secrets.scrub(text).replaceAll(prefix, UNIQUE);
  const suspects: ResourceCase[] = [];
  let suspected = 0;
  let lane: Lane;

  async function errorsOf(input: InputObject): Promise<Diagnostic[]> {
    try {
      const config = toConfig(block, expandUnique(check.resolve(input), prefix), "apply");
      await new Instance(subjectOf(lane.real.provider, real.schema, type, `${type}.this`)).validate(config);
      return [];
    } catch (error) {
      if (error instanceof Refusal)
        return error.errors.map((one) => ({ ...one, summary: shown(one.summary), detail: shown(one.detail) }));
      if (error instanceof ValueError) return [errorDiagnostic(error.problem, error.path)];
      if (!(error instanceof ProviderFailure)) throw error;
      const step = { op: isDataSource(type) ? "read" : "apply", config: copy(input) } as const;
      if (suspected++ < MAX_SUSPECTS) suspects.push({ format: 1, resource: type, steps: [step] });
      return [errorDiagnostic(shown(error.message))];
    }
  }

  const validateOnly = options.validateOnly ?? false;
  const generator = createGenerator({
    type,
    block,
    seed: seedFor(options.seed, type),
    hints: { examples: hints.examples, values: hints.values },
    backend: real.backend,
    validateOnly,
    steps: {
      import: !validateOnly && !candidate && !check.record,
      drift: Object.keys(hints.drift ?? {}),
      handover: !validateOnly && candidate !== undefined && schemaOf(candidate.schema, type) !== undefined,
      createBeforeDestroy: hints.createBeforeDestroy ?? false,
    },
    async validate(input) {
      const errors = await errorsOf(input);
      report[errors.length > 0 ? "rejected" : "accepted"]++;
      return errors;
    },
  });

  async function generate(free: Lane): Promise<ResourceCase | undefined> {
    lane = free;
    await lane.begin({ secrets: new Secrets(harness.secrets), applies: 0, creates: 0 }, false);
    try {
      return await generator.next();
    } catch (error) {
      if (error instanceof Stopped) return undefined;
      throw error;
    }
  }

  return { generator, next: async () => suspects.shift() ?? (await check.lanes.use(generate)) ?? suspects.shift() };
}
