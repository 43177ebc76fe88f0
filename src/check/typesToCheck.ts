import { schemaOf, typeNames, type ProviderSchema } from "../values/Schema.ts";
import { UsageError } from "../values/UsageError.ts";
import { takesConfig } from "./Harness.ts";
import type { Prepared } from "./prepare.ts";
import { listTypes, selectTypes } from "./selectTypes.ts";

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
