import { UNIQUE } from "../../config/unique.ts";
import { plugin } from "../../plugin/plugin.ts";
import { mistake, type Declaration } from "../../stack/Declaration.ts";
import type { ManifestOf } from "../../stack/Manifest.ts";
import { asText, Scope, type Constants } from "../../stack/Scope.ts";
import { toInput, type InputObject } from "../../values/Input.ts";
import type { Path } from "../../values/Path.ts";
import { toConfig } from "../../values/toConfig.ts";
import { UsageError } from "../../values/UsageError.ts";
import type { Value } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";
import type { Harness, Setup } from "../Harness.ts";
import type { StackProvider } from "./StackOptions.ts";

export type ProviderDeclaration = Declaration<ManifestOf<"Provider">>;

/** One provider of a stack, and the twin that it has besides the replay. */
export interface ProviderSides {
  real: Setup;
  candidate?: Setup;
  twin: "replay" | "live" | "candidate";
}

/** What a manifest says of a provider. A variable with no value is passed on from our own environment. */
function declared(declaration: ProviderDeclaration, constants: Constants): StackProvider {
  const { address, directory, manifest } = declaration;
  const { source, shadow, config, env } = manifest.spec;
  const known = new Scope(constants, UNIQUE).evaluate({ config, env }, { address, declaration, links: new Map() }, 0);
  const variables = Object.entries((known as InputObject).env as InputObject).map(([name, value]) => {
    const text = value === null ? process.env[name] : asText(value as Value);
    if (value !== null && text === undefined) throw new ValueError("expected a string", ["env", name]);
    return [name, text];
  });
  return {
    source: source === undefined ? source : plugin(source, directory),
    shadow: shadow === undefined || shadow === "live" || shadow === "replay" ? shadow : plugin(shadow, directory),
    config: (known as InputObject).config as object,
    env: Object.fromEntries(variables),
  };
}

/** Lays what the caller gave over a provider's manifest, and fetches the schemas. Nothing is configured yet. */
export async function setUpProvider(
  harness: Harness,
  name: string,
  { declaration, given, constants }: { declaration?: ProviderDeclaration; given: StackProvider; constants: Constants },
): Promise<ProviderSides> {
  let field: Path = [];
  try {
    const own = declaration ? declared(declaration, constants) : {};
    const source = given.source ?? own.source;
    if (!source) throw new UsageError(`the provider "${name}" has no source; give a path or an address`);
    const config = toInput({ ...own.config, ...given.config }) as InputObject;
    const variables = [own.env, given.env].flatMap((one) => Object.entries(one ?? {}));
    const env = Object.fromEntries(variables.filter((entry): entry is [string, string] => entry[1] !== undefined));
    const shadow = given.shadow ?? own.shadow ?? (source.kind === "plugin" ? "live" : "replay");
    field = ["source"];
    // If both sides of a gate could attach to a running process, the candidate does.
    const real = await harness.setUp((typeof shadow === "object" && source.detached) || source, config, env);
    field = ["config"];
    toConfig(real.schema.provider, real.config, "apply");
    field = ["shadow"];
    if (typeof shadow === "string") return { real, twin: source.detached ? "replay" : shadow };
    return { real, twin: "candidate", candidate: await harness.setUp(shadow, config, env) };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const [path, problem] = error instanceof ValueError ? [error.path, error.problem] : [[], error.message];
    const isDeclared = declaration && !(field[0] && given[field[0] as keyof StackProvider]);
    throw new UsageError(
      isDeclared
        ? mistake(declaration, ["spec", ...field, ...path], problem)
        : mistake({ place: () => `provider "${name}"` }, [...field, ...path], problem),
    );
  }
}
