import { nodesOf, type Case } from "../config/Case.ts";
import { nameOf, providerNameOf } from "../config/NodeName.ts";
import type { Harness } from "../runtime/Harness.ts";
import { builtinProvider } from "../terraform/builtinProvider.ts";
import type { BoundProvider, DeploymentSetting } from "../terraform/DeploymentSetting.ts";
import { cached } from "../values/cached.ts";
import { bareType, schemaOf, typeNames } from "../values/Schema.ts";
import { ValueError } from "../values/ValueError.ts";
import { listTypes } from "./selectTypes.ts";
import { candidateOf, setUpSides } from "./setUpSides.ts";
import { UNDER_TEST, type Sides } from "./Testbed.ts";

/** Adds the provider that is part of core, if some node needs it. */
export async function addBuiltin(harness: Harness, providers: Map<string, Sides>, sequences: Case[]): Promise<void> {
  const types = sequences.flatMap(nodesOf).map(([address]) => nameOf(address).type);
  if (types.some((type) => providerNameOf(type) === "terraform") && !providers.has("terraform"))
    providers.set("terraform", await setUpSides(harness, { source: builtinProvider }));
}

/**
 * Gives the provider that serves a node: the one that it names, or else the one under test, or else the one that has its
 * type. The function throws `ValueError` if there is no such one.
 */
export function providerChooser(providers: Map<string, Sides>): DeploymentSetting["providerOf"] {
  const chosen = new Map<string, BoundProvider>();
  function choose(type: string, named?: string): string {
    const all = [...providers.keys()];
    const has = (name: string): boolean =>
      providers.has(name) && schemaOf(providers.get(name)!.real.schema, type) !== undefined;
    if (has(UNDER_TEST) && !providers.has(named ?? "?")) return UNDER_TEST;
    if (named !== undefined && !providers.has(named))
      throw new ValueError(
        `missing reference: there is no provider "${named}"; there are: ${all.filter(Boolean).join(", ") || "none"}`,
        ["provider"],
      );
    const asked = named === undefined ? all : [named];
    const able = asked.filter(has);
    const name = able.length === 1 ? able[0] : able.find((one) => `${bareType(type)}_`.startsWith(`${one}_`));
    if (name !== undefined) return name;
    if (able.length > 1)
      throw new ValueError(`${able.join(" and ")} each have ${type}; choose one with provider`, ["type"]);
    if (asked.length === 0)
      throw new ValueError(`no provider is declared for ${type}; add a manifest of kind Provider`, ["type"]);
    const types = listTypes(
      asked.flatMap((one) => typeNames(providers.get(one)!.real.schema)),
      type,
    );
    const where = asked.includes(UNDER_TEST) ? "" : ` in ${asked.join(" or ")}`;
    throw new ValueError(`there is no type "${type}"${where}; there are: ${types}`, [
      named === undefined ? "type" : "provider",
    ]);
  }
  return (type, { provider }) =>
    cached(chosen, `${type} ${provider}`, () => {
      const name = choose(type, provider);
      return { name, schema: providers.get(name)!.real.schema, candidate: candidateOf(providers.get(name))?.schema };
    });
}
