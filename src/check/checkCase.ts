import type { ResourceStep } from "../config/ResourceCase.ts";
import type { NamedCase } from "../generate/readCase.ts";
import { formatPath } from "../values/Path.ts";
import { isDataSource, schemaOf } from "../values/Schema.ts";
import { toConfig } from "../values/toConfig.ts";
import { UsageError } from "../values/UsageError.ts";
import { ValueError } from "../values/ValueError.ts";
import type { Check } from "./Check.ts";

/** Throws, naming the place, unless a given case can be run. What the user put in its sensitive attributes becomes secret. */
export function checkCase(
  { harness, real, candidate, optionsFor, resolve }: Check,
  { name, sequence }: NamedCase,
): void {
  const { resource, steps } = sequence;
  let { block } = schemaOf(real.schema, resource)!;
  let applied = false;
  const problemOf = (step: ResourceStep): string | undefined => {
    if (isDataSource(resource) !== (step.op === "read")) {
      return isDataSource(resource)
        ? `a data source has only "read" steps`
        : `"read" is for data sources, which are named data.TYPE`;
    }
    if (step.op === "drift" && !Object.hasOwn(optionsFor(resource).drift ?? {}, step.hook))
      return `there is no drift hook "${step.hook}"`;
    if (step.op === "import" && !applied && !(step.id !== undefined && step.config))
      return "an import before any apply needs an id and a config";
    if (step.op === "handover" && !(candidate && schemaOf(candidate.schema, resource)))
      return "a handover needs a candidate build with this type as the shadow";
    return undefined;
  };

  for (const [index, step] of steps.entries()) {
    const problem = problemOf(step);
    if (problem) throw new UsageError(`${name}: steps[${index}]: ${problem}`);
    if (step.op === "handover") ({ block } = schemaOf(candidate!.schema, resource)!);
    applied ||= step.op === "apply";
    if (!("config" in step) || !step.config) continue;
    try {
      const config = resolve(step.config);
      harness.secrets.addSensitive(block, config);
      harness.secrets.addSensitive(block, toConfig(block, config, "apply"));
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      throw new UsageError(`${name}: ${formatPath(["steps", index, "config", ...error.path])}: ${error.problem}`);
    }
  }
}
