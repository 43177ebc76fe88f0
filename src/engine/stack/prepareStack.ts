import { nodesOf } from "../../config/Case.ts";
import type { LoadedStack } from "../../config/loadStack.ts";
import { hasProvider, nameOf, providerNameOf } from "../../config/NodeName.ts";
import type { NamedCase } from "../../config/readCases.ts";
import type { Harness } from "../../runtime/Harness.ts";
import { localExec } from "../../terraform/localExec.ts";
import type { Walk } from "../../terraform/Walk.ts";
import { mapObject } from "../../values/mapObject.ts";
import { schemaOf } from "../../values/Schema.ts";
import { UsageError } from "../../values/UsageError.ts";
import { checkCase } from "../checkCase.ts";
import type { TypeOptions } from "../CheckOptions.ts";
import { isSource } from "../optionShapes.ts";
import { setUpDeclared, type StackProvider } from "../otherProviders.ts";
import { addBuiltin } from "../providerOf.ts";
import { terraformDriver, type TerraformDriver } from "../terraformDriver.ts";
import { testbedOf, type Sides, type Testbed } from "../Testbed.ts";
import { typeOptions } from "../typeOptions.ts";
import type { StackOptions } from "./StackOptions.ts";

/** A stack in which nothing is wrong that can be known without configuring a provider. */
export interface PreparedStack {
  testbed: Testbed<Walk, TerraformDriver>;
  hooks(type: string): TypeOptions;
}

/** Sets up the providers that a stack and its `cases` use, and holds them all to the schemas. */
export async function prepareStack(
  harness: Harness,
  stack: LoadedStack,
  options: StackOptions,
  cases: NamedCase[] = [],
): Promise<PreparedStack> {
  const all = [{ name: "the stack", sequence: stack.written }, ...cases];
  const nodes = all.flatMap(({ sequence }) => nodesOf(sequence)).filter(([address]) => hasProvider(nameOf(address)));
  const declared: LoadedStack["providers"] = Object.assign(
    {},
    ...cases.map(({ sequence }) => sequence.providers),
    stack.providers,
  );
  const given = mapObject(options.providers ?? {}, (one) => (isSource(one) ? { source: one } : one) as StackProvider);
  const providers = new Map<string, Sides>();
  const setUp = async (name: string): Promise<void> => {
    const [own = {}, base] = [declared[name], name.split(".")[0] as string];
    const { config, ...shared } = given[base] ?? {};
    const laid = { ...shared, ...(base === name && { config }), ...given[name] };
    const source = own.source ?? (own.manifest ? undefined : `hashicorp/${base}`);
    providers.set(
      name,
      await setUpDeclared(harness, name, { ...own, source }, { ...laid, env: { ...options.env, ...laid.env } }),
    );
  };
  const manifests = Object.keys(declared).filter((name) => declared[name]?.manifest);
  for (const name of new Set([...manifests, ...Object.keys(given)])) await setUp(name);
  // HCL names a provider by the first word of a type, and needs no source for one of HashiCorp's.
  for (const [address, { provider }] of nodes.filter(([one]) => !stack.registry.lookup(one))) {
    const { type } = nameOf(address);
    const name = provider ?? providerNameOf(type);
    const isServed =
      !provider && [...providers].some(([other, { real }]) => !other.includes(".") && schemaOf(real.schema, type));
    if (!isServed && name !== "terraform" && !providers.has(name)) await setUp(name);
  }
  await addBuiltin(
    harness,
    providers,
    all.map(({ sequence }) => sequence),
  );

  const hooks = typeOptions(options.types, providers, harness.secrets);
  const driver = terraformDriver(providers, {
    hooks,
    rereads: options.rereads,
    mustApply: true,
    only: options.dryRun ? "plan" : undefined,
  });
  const provisioners = new Map(Object.entries({ "local-exec": localExec(), ...options.provisioners }));
  for (const one of all)
    checkCase(one, { harness, hooks, providerOf: driver.providerOf, provisioners: [...provisioners.keys()] });
  const used = new Set(
    nodes.map(([address, node]) => driver.providerOf(nameOf(address).type, node).name.split(".")[0]),
  );
  for (const name of providers.keys()) {
    if (used.has(name.split(".")[0])) continue;
    // A misspelt name would leave the stack's own source to be checked in place of the one that was meant.
    if (!(name in declared))
      throw new UsageError(
        `nothing uses the provider "${name}"; the stack declares: ${Object.keys(declared).join(", ") || "none"}`,
      );
    providers.delete(name);
  }
  const testbed = { ...testbedOf(harness, driver, providers, options), provisioners };
  // A provisioner has the directory of its run to itself.
  testbed.shares &&= !nodes.some(([, node]) => node.provisioners);
  return { testbed, hooks };
}
