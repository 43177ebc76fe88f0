import { nodesOf, type Case } from "../config/Case.ts";
import { hasProvider, nameOf } from "../config/NodeName.ts";
import { takesConfig } from "../runtime/Harness.ts";
import { typeNames, type ProviderSchema } from "../values/Schema.ts";
import { UsageError } from "../values/UsageError.ts";
import type { Prepared } from "./prepare.ts";
import { listTypes, selectTypes } from "./selectTypes.ts";

/** The type that a case is checked under, if it has any of these: that of its focus, or else the last. */
export function typeOfCase(sequence: Case, types: Set<string>): string | undefined {
  const addresses = sequence.focus ? [sequence.focus] : nodesOf(sequence).map(([address]) => address);
  return addresses.map((address) => nameOf(address).type).findLast((type) => types.has(type));
}

/** The types that a check is about. A provider that takes config is driven only for types that the user names. */
export function typesToCheck({ options, cases }: Prepared, name: string, schema: ProviderSchema): string[] {
  const names = typeNames(schema);
  const all = new Set(names);
  for (const { name: file, sequence } of options.cases ? cases : []) {
    if (typeOfCase(sequence, all)) continue;
    const { type } = nameOf(sequence.focus ?? nodesOf(sequence).find(([address]) => hasProvider(nameOf(address)))![0]);
    throw new UsageError(`${file}: resource: there is no type "${type}"; there are: ${listTypes(names, type)}`);
  }
  const named = options.resources ? selectTypes(names, options.resources) : names;
  const selected = new Set(named);
  const ofCases = new Set(cases.map(({ sequence }) => typeOfCase(sequence, selected)));
  const types = options.cases ? named.filter((type) => ofCases.has(type)) : named;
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
