import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { readText } from "../files/readText.ts";
import type { Input, InputObject } from "../values/Input.ts";
import type { Path } from "../values/Path.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";
import { ValueError } from "../values/ValueError.ts";
import { nodesOf, type Case } from "./Case.ts";
import type { ProviderDeclaration } from "./Configuration.ts";
import { expressionsIn, mapExpressions, type Expression } from "./Expression.ts";
import { linkCase } from "./graphsOf.ts";
import { mistakeIn, type Declaration } from "./manifests/Declaration.ts";
import type { ManifestSource } from "./manifests/loadManifests.ts";
import { Registry } from "./manifests/Registry.ts";
import { resolveInput, toConfiguration } from "./manifests/toConfiguration.ts";
import { mistake, refuseMistakes } from "./mistake.ts";
import { hasProvider, nameOf } from "./NodeName.ts";
import { placeOf } from "./placeOf.ts";
import { isHclFile, isStepFile, readHclCase, stepFiles } from "./readHclCase.ts";

/** What a stack says of one provider. */
export interface StackDeclaration extends ProviderDeclaration {
  shadow?: string;
  /** A variable with no value is passed on from our own environment. */
  env?: InputObject;
  /** Unset if it is written in HCL. */
  manifest?: Declaration;
}

/** Manifests and HCL, read as one configuration. */
export interface LoadedStack {
  registry: Registry;
  /** The configuration as written, and one apply of it. Numbered `.tf` files give an apply each. */
  written: Case;
  providers: Record<string, StackDeclaration>;
}

/** Puts the text of each `$file` in its place. Each is read once. */
async function readFiles(holders: [holder: object, place: (path: Path) => string | undefined][]): Promise<void> {
  const [files, mistakes] = [new Map<Input, string>(), [] as string[]];
  const replace = ({ kind, argument }: Expression): Input =>
    kind === "$file" ? (files.get(argument) ?? null) : { [kind]: mapExpressions(argument, replace) };
  for (const [holder, place] of holders) {
    const own = expressionsIn(holder as Input).filter(({ kind }) => kind === "$file");
    for (const { argument, path } of own.filter((one) => !files.has(one.argument))) {
      await readText(argument as string).then(
        (text) => files.set(argument, text),
        (error: unknown) => mistakes.push(mistake(place(path), [], messageOf(error))),
      );
    }
    if (own.length > 0) Object.assign(holder, mapExpressions(holder as Input, replace));
  }
  refuseMistakes(mistakes);
}

function declaredProvider(manifest: Declaration): StackDeclaration {
  const refuse = (): never => {
    throw new ValueError("a provider is configured before anything exists, so it cannot use $ref");
  };
  try {
    return resolveInput(manifest.manifest.spec as Input, manifest, refuse, []) as StackDeclaration;
  } catch (error) {
    throw error instanceof ValueError
      ? new UsageError(mistakeIn(manifest, ["spec", ...error.path], error.problem))
      : error;
  }
}

/** The `.tf` files among the sources, and the sources that hold manifests. A directory may have both. */
async function sortSources(sources: ManifestSource[]): Promise<{ hcl: string[]; manifests: ManifestSource[] }> {
  const [hcl, manifests]: [string[], ManifestSource[]] = [[], []];
  for (const source of sources) {
    const isDirectory = typeof source === "string" && (await stat(source).catch(() => undefined))?.isDirectory();
    const names = isDirectory ? (await readdir(source)).filter((name) => !name.startsWith(".")).sort() : [];
    const own = (isDirectory ? names.map((name) => join(source, name)) : [source]).filter(isHclFile);
    hcl.push(...own);
    if (own.length === 0 || names.some((name) => /\.ya?ml$/i.test(name))) manifests.push(source);
  }
  return { hcl, manifests };
}

/** Reads a stack. It may wait for standard input. Throws `UsageError` with the file and line of each mistake. */
export async function loadStack(given: string | ManifestSource[] | Registry): Promise<LoadedStack> {
  const { hcl, manifests } = await sortSources(given instanceof Registry ? [] : [given].flat());
  const registry = given instanceof Registry ? given : await new Registry().load(...manifests);
  const { declarations } = registry;
  const isDeclared = (address: string): boolean => registry.lookup(address) !== undefined;
  const steps = hcl.some(isStepFile) ? stepFiles(hcl) : [hcl];
  const read: Case =
    hcl.length > 0 ? await readHclCase(steps, isDeclared) : { format: 2, configuration: {}, steps: [{ op: "apply" }] };
  const own = toConfiguration(declarations, read.configuration);
  const providers: LoadedStack["providers"] = { ...read.providers };
  const holders: Parameters<typeof readFiles>[0] = Object.values(own).map((node) => [
    node,
    (path) => placeOf(node, path),
  ]);
  for (const manifest of declarations.filter((one) => one.manifest.kind === "Provider")) {
    const provider = declaredProvider(manifest);
    holders.push([provider, (path) => mistakeIn(manifest, ["spec", ...path], "")]);
    providers[manifest.manifest.metadata.name] = provider;
  }
  await readFiles(holders);
  for (const manifest of declarations)
    if (manifest.manifest.kind === "Provider") providers[manifest.manifest.metadata.name]!.manifest = manifest;
  const written: Case = { format: 2, configuration: { ...read.configuration, ...own }, steps: read.steps };
  await linkCase(written);
  if (!nodesOf(written).some(([address]) => hasProvider(nameOf(address))))
    throw new UsageError("the stack has no resource or data source");
  return { registry, written, providers };
}
