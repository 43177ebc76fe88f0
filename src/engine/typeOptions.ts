import { isArbitrary } from "../constraints/UserArbitrary.ts";
import { entryAt, outlineOf } from "../gate/outline.ts";
import type { Secrets } from "../runtime/Secrets.ts";
import { toInput } from "../values/Input.ts";
import { schemaOf, typeNames, type Block } from "../values/Schema.ts";
import { isSensitive } from "../values/sensitive.ts";
import { UsageError } from "../values/UsageError.ts";
import type { CheckOptions, TypeOptions } from "./CheckOptions.ts";
import { selectTypes } from "./selectTypes.ts";
import type { Sides } from "./Testbed.ts";

/**
 * The user's options by type. Where several globs match, later ones add to earlier ones. What the user has put in
 * sensitive attributes becomes secret.
 */
export function typeOptions(
  given: CheckOptions["types"] = {},
  providers: Map<string, Sides>,
  secrets: Secrets,
): (type: string) => TypeOptions {
  const byType = new Map<string, TypeOptions>();
  const schemas = [...providers.values()].map(({ real }) => real.schema);
  for (const [glob, options] of Object.entries(given)) {
    for (const type of selectTypes([...new Set(schemas.flatMap(typeNames))], [glob])) {
      const { block } = schemas.map((schema) => schemaOf(schema, type)).find(Boolean)!;
      const unknown = options.importIgnore?.find((path) => !entryAt(outlineOf(block), path));
      if (unknown !== undefined)
        throw new UsageError(`types["${glob}"].importIgnore: ${type} has no attribute "${unknown}"`);
      addSecrets(options, block, secrets);
      byType.set(type, merge(byType.get(type), options));
    }
  }
  return (type) => byType.get(type) ?? {};
}

function merge(earlier: TypeOptions | undefined, later: TypeOptions): TypeOptions {
  if (!earlier) return later;
  return {
    ...earlier,
    ...later,
    examples: [...(earlier.examples ?? []), ...(later.examples ?? [])],
    importIgnore: [...(earlier.importIgnore ?? []), ...(later.importIgnore ?? [])],
    values: { ...earlier.values, ...later.values },
    drift: { ...earlier.drift, ...later.drift },
    invariants: { ...earlier.invariants, ...later.invariants },
  };
}

function addSecrets({ examples = [], values = {} }: TypeOptions, block: Block, secrets: Secrets): void {
  for (const example of examples) secrets.addSensitive(block, toInput(example));
  for (const [path, value] of Object.entries(values)) {
    const steps = path.split(".");
    if (!isArbitrary(value))
      secrets.addSensitive(block, { [steps.find((step) => isSensitive(block, [step])) ?? path]: toInput(value) });
  }
}
