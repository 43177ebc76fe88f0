import { evaluate } from "../config/evaluate.ts";
import type { StackDeclaration } from "../config/loadStack.ts";
import { mistakeIn } from "../config/manifests/Declaration.ts";
import { mistake } from "../config/mistake.ts";
import { UNIQUE } from "../config/unique.ts";
import { plugin } from "../plugin/plugin.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import type { Harness } from "../runtime/Harness.ts";
import { toInput, type Input, type InputObject } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import { primitiveText } from "../values/primitiveText.ts";
import { toConfig } from "../values/toConfig.ts";
import { UsageError } from "../values/UsageError.ts";
import type { Value } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import { setUpSides, type ProviderRequest } from "./setUpSides.ts";
import type { Sides } from "./Testbed.ts";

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
