import { nodesOf, type Case } from "../config/Case.ts";
import type { StackDeclaration } from "../config/loadStack.ts";
import { hasProvider, nameOf, providerNameOf } from "../config/NodeName.ts";
import type { Harness } from "../runtime/Harness.ts";
import { schemaOf } from "../values/Schema.ts";
import { addBuiltin } from "./providerOf.ts";
import { setUpDeclared } from "./setUpDeclared.ts";
import type { ProviderRequest } from "./setUpSides.ts";
import { UNDER_TEST, type Sides } from "./Testbed.ts";

/**
 * Adds the providers that a fixture and cases need besides the one under test. That one serves every type that it has,
 * unless a manifest gives another source for it. Where it is given a config of its own, the nodes are made to name it.
 */
export async function addOtherProviders(
  harness: Harness,
  providers: Map<string, Sides>,
  tested: ProviderRequest,
  users: { sequence: Case; declared: Record<string, StackDeclaration> }[],
  hasConfig: boolean,
): Promise<void> {
  const { schema } = (providers.get(UNDER_TEST) as Sides).real;
  const { source, env, unconfigured } = tested;
  const shadow = tested.shadow === "none" ? "replay" : tested.shadow;
  for (const { sequence, declared } of users) {
    for (const [address, node] of nodesOf(sequence).filter(([one]) => hasProvider(nameOf(one)))) {
      const { type } = nameOf(address);
      const usual = providerNameOf(type);
      const [name, isTested] = [node.provider ?? usual, schemaOf(schema, type) !== undefined];
      // A manifest may give a provider any name.
      const names = Object.hasOwn(declared, name) ? [name] : node.provider || isTested ? [] : Object.keys(declared);
      for (const one of names) {
        const own = declared[one] as StackDeclaration;
        const isAlias = one.includes(".");
        const isOther = own.source !== undefined && (!isTested || own.manifest !== undefined);
        const isOwnConfig =
          isTested && Object.keys({ ...own.config, ...own.env }).length > 0 && (isAlias || own.manifest || !hasConfig);
        if (isTested && !isOther) delete own.source;
        if (!isOther && !isOwnConfig) continue;
        if (isTested) node.provider = one;
        const given = isOther
          ? { unconfigured }
          : { source, shadow, env, unconfigured, config: isAlias ? {} : tested.config };
        if (!providers.has(one))
          providers.set(one, await setUpDeclared(harness, one, isOther ? own : { ...own, shadow: undefined }, given));
      }
    }
  }
  await addBuiltin(
    harness,
    providers,
    users.map(({ sequence }) => sequence),
  );
}
