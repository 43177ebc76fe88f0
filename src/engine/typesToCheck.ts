import { nodesOf, type Case } from "../config/Case.ts";
import { hasProvider, nameOf } from "../config/NodeName.ts";
import { UsageError } from "../values/UsageError.ts";
import type { Prepared } from "./prepare.ts";
import { listTypes, namesTypes, selectTypes } from "./selectTypes.ts";

/** The type that a case is checked under, if it has any of these: that of its focus, or else the last. */
export function typeOfCase(sequence: Case, types: Set<string>): string | undefined {
  const addresses = sequence.focus ? [sequence.focus] : nodesOf(sequence).map(([address]) => address);
  return addresses.map((address) => nameOf(address).type).findLast((type) => types.has(type));
}

/** The type that a message names a case by. */
export function mainType(sequence: Case): string {
  return nameOf(sequence.focus ?? nodesOf(sequence).find(([address]) => hasProvider(nameOf(address)))![0]).type;
}

/** The types that may be made as parents: those that are checked, and those that the user adds. */
export function parentTypes({ parents }: Prepared["options"], names: string[], checked: string[]): string[] {
  return parents?.length ? selectTypes(names, [...checked, ...parents]) : checked;
}

/** Those of its `names` that a check is about. A provider that takes config is driven only for types that the user names. */
export function typesToCheck(
  { options, cases }: Prepared,
  name: string,
  names: string[],
  takesConfig: boolean,
): string[] {
  const all = new Set(names);
  for (const { name: file, sequence } of options.cases ? cases : []) {
    if (typeOfCase(sequence, all)) continue;
    const type = mainType(sequence);
    throw new UsageError(`${file}: resource: there is no type "${type}"; there are: ${listTypes(names, type)}`);
  }
  const named = options.resources ? selectTypes(names, options.resources) : names;
  const selected = new Set(named);
  const ofCases = new Set(cases.map(({ sequence }) => typeOfCase(sequence, selected)));
  const types = options.cases ? named.filter((type) => ofCases.has(type)) : named;
  if (types.length === 0)
    throw new UsageError(
      options.cases
        ? "none of the cases is of a selected type"
        : names.length > 0
          ? `every type of ${name} is left out by ${options.resources?.join(" ")}`
          : `${name} has no resource types or data sources`,
    );
  if (namesTypes(options.resources) || options.cases || options.validateOnly || !takesConfig) return types;
  throw new UsageError(
    `${name} takes provider config, so it may create and delete real things. Name the types to check with ` +
      `--resource TYPE (the resources option), and give any config with --provider-config FILE; or use --validate-only, ` +
      `which configures nothing. The types are: ${listTypes(names)}`,
  );
}
