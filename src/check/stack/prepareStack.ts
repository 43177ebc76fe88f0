import type { ProviderSource } from "../../provider/Provider.ts";
import { bindProviders } from "../../stack/bindProviders.ts";
import type { Graph } from "../../stack/Graph.ts";
import { linkGraph } from "../../stack/linkGraph.ts";
import { localExec } from "../../stack/localExec.ts";
import { Registry } from "../../stack/Registry.ts";
import type { Constants } from "../../stack/Scope.ts";
import { UsageError } from "../../values/UsageError.ts";
import type { Harness } from "../Harness.ts";
import { isSource } from "../optionShapes.ts";
import { readConstants } from "./readConstants.ts";
import { setUpProvider, type ProviderDeclaration, type ProviderSides } from "./setUpProvider.ts";
import type { ProvisionerSource, StackOptions, StackProvider } from "./StackOptions.ts";

/** A stack in which nothing is wrong that can be known without configuring a provider. */
export interface PreparedStack {
  harness: Harness;
  options: StackOptions;
  registry: Registry;
  graph: Graph;
  /** Those that some node uses. */
  providers: Map<string, ProviderSides>;
  provisioners: Map<string, ProvisionerSource>;
  constants: Constants;
}

const FALLBACK = "(under test)";

/** Reads manifests, unless they are a registry already. It may wait for standard input, so call it outside a harness. */
export async function toRegistry(manifests: StackOptions["manifests"]): Promise<Registry> {
  return manifests instanceof Registry ? manifests : new Registry().load(...[manifests].flat());
}

/** @param fallback Stands in for a provider that is declared with no source, or else for one that is not declared. */
export async function prepareStack(
  harness: Harness,
  registry: Registry,
  options: StackOptions,
  fallback?: StackProvider,
): Promise<PreparedStack> {
  const { declarations } = registry;
  const graph = linkGraph(declarations);
  if (!graph.some(({ type }) => type)) throw new UsageError("the stack has no resource or data source");
  const constants = await readConstants(declarations, harness.secrets);
  const own = declarations.filter((one): one is ProviderDeclaration => one.manifest.kind === "Provider");
  const declared = new Map(own.map((one) => [one.manifest.metadata.name, one]));
  const given = new Map<string, StackProvider>();
  for (const [name, one] of Object.entries(options.providers ?? {}))
    given.set(name, isSource(one) ? { source: one as ProviderSource } : (one as StackProvider));
  if (fallback) {
    const open = own.find(({ manifest }) => manifest.spec.source === undefined);
    given.set(open?.manifest.metadata.name ?? FALLBACK, fallback);
  }

  const providers = new Map<string, ProviderSides>();
  for (const name of new Set([...declared.keys(), ...given.keys()])) {
    const one = { ...given.get(name), env: { ...options.env, ...given.get(name)?.env } };
    providers.set(name, await setUpProvider(harness, name, { declaration: declared.get(name), given: one, constants }));
  }
  const provisioners = new Map(Object.entries({ "local-exec": localExec(), ...options.provisioners }));
  bindProviders(graph, new Map([...providers].map(([name, { real }]) => [name, real.schema])), [
    ...provisioners.keys(),
  ]);

  const used = new Set(graph.map(({ provider }) => provider?.name));
  for (const name of providers.keys()) {
    if (used.has(name)) continue;
    // A misspelt name would leave the manifest's own source to be checked in place of the one that was meant.
    if (!declared.has(name) && name !== FALLBACK)
      throw new UsageError(
        `nothing uses the provider "${name}"; the stack declares: ${[...declared.keys()].join(", ") || "none"}`,
      );
    providers.delete(name);
  }
  return { harness, options, registry, graph, providers, provisioners, constants };
}
