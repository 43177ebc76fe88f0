import { existsSync } from "node:fs";
import { nodesOf, type Case } from "../config/Case.ts";
import type { ProviderDeclaration } from "../config/Configuration.ts";
import { evaluate } from "../config/evaluate.ts";
import type { StackDeclaration } from "../config/loadStack.ts";
import { mistakeIn } from "../config/manifests/Declaration.ts";
import { mistake } from "../config/mistake.ts";
import { hasProvider, nameOf, providerNameOf } from "../config/NodeName.ts";
import { UNIQUE } from "../config/unique.ts";
import { plugin } from "../plugin/plugin.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import type { Harness } from "../runtime/Harness.ts";
import { toInput, type Input, type InputObject } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import { primitiveText } from "../values/primitiveText.ts";
import { schemaOf } from "../values/Schema.ts";
import { toConfig } from "../values/toConfig.ts";
import { UsageError } from "../values/UsageError.ts";
import type { Value } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import { addBuiltin } from "./providerOf.ts";
import { setUpSides, type ProviderRequest } from "./setUpSides.ts";
import { UNDER_TEST, type Sides } from "./Testbed.ts";

/** What is laid over a `Provider` manifest, or stands in place of one. */
export interface StackProvider {
  source?: ProviderSource;
  /** A candidate build, or the kind of twin. The replay twin runs in any case. Default: `"live"` for a plugin. */
  shadow?: ProviderSource | "live" | "replay";
  /** Attributes of the provider config. Each replaces the manifest's. */
  config?: object;
  env?: Record<string, string | undefined>;
}

/** Sets up a provider that a stack, a fixture or a case declares, with what the caller has `given` laid over that. */
export async function setUpDeclared(
  harness: Harness,
  name: string,
  declared: StackDeclaration,
  given: StackProvider & Pick<ProviderRequest, "unconfigured">,
): Promise<Sides> {
  const { manifest } = declared;
  const known = <T>(input: T): T =>
    evaluate(input as Input, {
      prefix: UNIQUE,
      variable: harness.variable,
      node: () => ({ $type: "dynamic", $value: null }),
    }) as T;
  const pluginOf = (source?: string): ProviderSource | undefined =>
    source === undefined ? source : plugin(source, manifest?.directory);
  let field = "config";
  try {
    const config = toInput({ ...known(declared.config), ...given.config }) as InputObject;
    field = "env";
    const env = mapObject(known(declared.env ?? {}), (value, key) => {
      const text = value === null ? process.env[key] : primitiveText(value as Value);
      if (value !== null && text === undefined) throw new ValueError("expected a string", [key]);
      return text;
    });
    field = "source";
    const source = given.source ?? pluginOf(declared.source);
    if (!source) throw new UsageError(`the provider "${name}" has no source; give a path or an address`);
    const request = {
      source,
      config,
      env: { ...env, ...(toInput(given.env ?? {}) as typeof env) },
      unconfigured: given.unconfigured,
    };
    const { real } = await setUpSides(harness, { ...request, source: source.detached ?? source });
    field = "config";
    toConfig(real.schema.provider, real.config, "apply");
    field = "shadow";
    const shadow =
      given.shadow ??
      (declared.shadow === "live" || declared.shadow === "replay" ? declared.shadow : pluginOf(declared.shadow));
    return await setUpSides(harness, { ...request, shadow });
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const [path, problem] =
      error instanceof ValueError ? [[field, ...error.path], error.problem] : [[field], error.message];
    const isDeclared = manifest && (field === "env" || !given[field as keyof StackProvider]);
    throw new UsageError(
      isDeclared ? mistakeIn(manifest, ["spec", ...path], problem) : mistake(`provider "${name}"`, path, problem),
    );
  }
}

/** What a case must say of a provider to be run by itself. The one that is `tested` needs no source. */
export function declarationOf({ real }: Sides, tested?: Sides): ProviderDeclaration {
  const { source, executable, config } = real;
  const isPath = /^[.~/]|^[a-z]:/i.test(source.name) || existsSync(source.name);
  return {
    source: source === tested?.real.source ? undefined : executable && (isPath ? executable : source.name),
    config: Object.keys(config).length > 0 ? config : undefined,
  };
}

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
        const isOther =
          own.source !== undefined &&
          (!isTested || own.manifest !== undefined || (node.provider !== undefined && !isAlias));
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
