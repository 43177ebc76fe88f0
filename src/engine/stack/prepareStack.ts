import { nodesOf } from "../../config/Case.ts";
import type { LoadedStack } from "../../config/loadStack.ts";
import { hasProvider, nameOf, providerNameOf } from "../../config/NodeName.ts";
import type { NamedCase } from "../../config/readCases.ts";
import type { Harness } from "../../runtime/Harness.ts";
import { mapObject } from "../../values/mapObject.ts";
import { schemaOf } from "../../values/Schema.ts";
import { UsageError } from "../../values/UsageError.ts";
import { checkCase } from "../checkCase.ts";
import { isSource } from "../optionShapes.ts";
import { addBuiltin } from "../providerOf.ts";
import { setUpDeclared, type StackProvider } from "../setUpDeclared.ts";
import { terraformTestbed, type TerraformTestbed } from "../terraformTestbed.ts";
import type { Sides } from "../Testbed.ts";
import type { StackOptions } from "./StackOptions.ts";

/** Sets up the providers that a stack and its `cases` use, and gives them all as they are to be run, the stack first. */
export async function prepareStack(
  harness: Harness,
  stack: LoadedStack,
  options: StackOptions,
  cases: NamedCase[] = [],
): Promise<{ testbed: TerraformTestbed; checked: NamedCase[] }> {
  const all = [stack.written, ...cases.map(({ sequence }) => sequence)];
  const nodes = all.flatMap(nodesOf).filter(([address]) => hasProvider(nameOf(address)));
  const declared: LoadedStack["providers"] = Object.assign(
    {},
    ...all.map(({ providers }) => providers),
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
  await addBuiltin(harness, providers, all);

  const testbed = terraformTestbed(harness, providers, options, { mustApply: stack.written.steps });
  const { driver } = testbed;
  const written = { name: "the stack", sequence: stack.written, lacksHookSteps: true };
  const checked = [written, ...cases].map((one) => checkCase(one, testbed));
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
  return { testbed, checked };
}
