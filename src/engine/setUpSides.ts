import { variableNamer } from "../config/variables.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import type { Harness, ProviderSetup } from "../runtime/Harness.ts";
import { builtinProvider } from "../terraform/builtinProvider.ts";
import { markerOf, type InputObject } from "../values/Input.ts";
import type { Part, ProviderInfo } from "./Report.ts";
import { UNDER_TEST, type Sides } from "./Testbed.ts";

/** What it takes to run one provider. */
export interface ProviderRequest {
  source: ProviderSource;
  /** A candidate build, or the kind of twin. Default: `"live"` for a plugin and `"replay"` in-process. */
  shadow?: ProviderSource | "live" | "replay" | "none";
  config?: InputObject;
  env?: Record<string, string | undefined>;
  unconfigured?: boolean;
}

/** Fetches the schemas of a provider and its candidate. Nothing is configured yet. */
export async function setUpSides(
  harness: Harness,
  { source, shadow, config, env = {}, unconfigured }: ProviderRequest,
): Promise<Sides> {
  const variables = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const setUp = async (one: ProviderSource): Promise<ProviderSetup> => ({
    ...(await harness.setUp(one, config, Object.fromEntries(variables))),
    unconfigured,
  });
  // Both sides of a gate have one address, and it is the candidate that its author debugs.
  if (typeof shadow === "object")
    return { real: await setUp(source.detached ?? source), shadow: await setUp(shadow), twin: "candidate" };
  const real = await setUp(source);
  const twin =
    source.detached && shadow !== "none" ? "replay" : (shadow ?? (source.kind === "plugin" ? "live" : "replay"));
  return { real, twin, shadow: twin === "live" ? real : undefined };
}

export function candidateOf(sides: Sides | undefined): ProviderSetup | undefined {
  return sides?.twin === "candidate" ? sides.shadow : undefined;
}

/** A provider config with a variable in place of each value. */
export function hiddenConfig(config: InputObject, localName: string): InputObject {
  const prefix = localName ? `provider_${localName.replace(/\W/g, "_")}_` : "provider_";
  return variableNamer((leaf) => leaf !== null && markerOf(leaf) !== "$variable", prefix)(config) as InputObject;
}

/** What a report may say of a provider. */
export function describeSetup(
  { source, executable, config, env, schema }: ProviderSetup,
  role: ProviderInfo["role"],
  localName = UNDER_TEST,
): ProviderInfo {
  const hidden = hiddenConfig(config, localName);
  return {
    name: source.name,
    localName: localName || undefined,
    role,
    executable,
    config: hidden,
    env: Object.keys(env),
    schema: () => schema,
  };
}

/** The part of a report that follows from its providers alone. */
export function describeProviders(providers: Map<string, Sides>): Pick<Part, "twin" | "providers" | "notChecked"> {
  const all = [...providers].filter(([, { real }]) => real.source !== builtinProvider);
  const some = (test: (sides: Sides) => unknown): boolean => all.some(([, sides]) => test(sides));
  const twin =
    (["candidate", "live", "replay"] as const).find((kind) => some((sides) => sides.twin === kind)) ?? "none";
  const reasons: [unknown, string][] = [
    [
      some(({ real }) => real.source.kind === "plugin"),
      "argument-mutation: a plugin runs in its own process, and cannot change our objects.",
    ],
    [
      some(({ real, shadow }) => (shadow ?? real).source.detached),
      "Fresh processes for each plan and apply: TF_REATTACH_PROVIDERS attached one running process.",
    ],
    [some((sides) => sides.twin === "replay"), "Answers that differ between two processes: the twin was a replay."],
    [twin !== "candidate", "upgrade-error, upgrade-diff and schema-change: there was no candidate build."],
  ];
  return {
    twin,
    providers: all.flatMap(([name, sides]) => [
      describeSetup(sides.real, "real", name),
      ...(candidateOf(sides) ? [describeSetup(sides.shadow!, "candidate", name)] : []),
    ]),
    notChecked: reasons.filter(([applies]) => applies).map(([, reason]) => reason),
  };
}
