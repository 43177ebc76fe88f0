import type { Node } from "../../config/Configuration.ts";
import { freeName } from "../../config/hcl/write/freeName.ts";
import { nameOf } from "../../config/NodeName.ts";
import type { Finding, ProviderInfo, Report } from "../../engine/Report.ts";
import { bareType, schemaOf, type ProviderSchema } from "../../values/Schema.ts";

/** A provider of a reproduction. Each alias is one of its own, since it may have another executable. */
export interface StagedProvider {
  /** Its local name in HCL. */
  name: string;
  real: ProviderInfo;
  candidate?: ProviderInfo;
  /** The real side's, or for a recording, which has none, the candidate's. */
  schema: ProviderSchema;
}

/** The local name of the provider that the CLI takes for a type. */
export function impliedProvider(type: string): string {
  return bareType(type).split("_")[0] as string;
}

/** Gives a function that finds the provider of a node, or nothing if the report has none with its type. */
export function stagedProviders(
  { providers }: Report,
  { release }: Finding,
): (address: string, node?: Node) => StagedProvider | undefined {
  const all = [...new Set(providers.map(({ localName }) => localName))].flatMap((localName) => {
    const own = providers.filter((info) => info.localName === localName);
    const releases = own.filter(({ role }) => role === "real");
    const gated = own.find(({ role }) => role === "candidate");
    // The types that no release has are checked on the candidate by itself.
    const alone = release === undefined && releases.slice(1).find(({ name }) => name === gated?.name);
    const real = alone || (releases.find(({ name }) => name === release) ?? releases[0]);
    const candidate = alone ? undefined : gated;
    const schema = (real?.schema ?? candidate?.schema)?.();
    return real && schema ? { name: "", real, candidate, schema } : [];
  });
  const taken = new Set(["terraform"]);
  return (address, node) => {
    const { type } = nameOf(address);
    const able = all.filter(({ schema }) => schemaOf(schema, type));
    const called = (name?: string): StagedProvider | undefined => able.find(({ real }) => real.localName === name);
    const found = called(node?.provider) ?? called() ?? called(impliedProvider(type)) ?? able[0];
    if (found) found.name ||= freeName(impliedProvider(type), taken, "-");
    return found;
  };
}
