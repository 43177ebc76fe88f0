import { readdir, realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { parseYaml } from "../../files/parseYaml.ts";
import { readText } from "../../files/readText.ts";
import { messageOf, UsageError } from "../../values/UsageError.ts";
import { mistakeIn, type Declaration, type Origin } from "./Declaration.ts";

/** A YAML file, a directory of them, `-` for standard input, or one manifest as an object. */
export type ManifestSource = string | object;

interface Parsed {
  /** The same for every name of one file. */
  identity: string;
  documents: (Pick<Origin, "place" | "directory"> & { data: unknown })[];
}

async function parseFile(file: string): Promise<Parsed> {
  const at = (line: number): string => `${file === "-" ? "<stdin>" : file}:${line}`;
  const documents = parseYaml(await readText(file), at).map((one) => ({ ...one, directory: resolve(dirname(file)) }));
  return { identity: await realpath(file).catch(() => file), documents };
}

async function parseAll(path: string): Promise<Parsed[]> {
  const isDirectory = path !== "-" && (await stat(path).catch(() => undefined))?.isDirectory();
  const names = isDirectory ? (await readdir(path)).filter((name) => /^[^.].*\.ya?ml$/i.test(name)).sort() : undefined;
  const parsed: Parsed[] = [];
  for (const file of names?.map((name) => join(path, name)) ?? [path]) parsed.push(await parseFile(file));
  if (parsed.every(({ documents }) => documents.length === 0)) throw new UsageError(`${path} holds no manifest`);
  return parsed;
}

/** Reads manifests, and the modules that they name, and registers each. Throws `UsageError` with the file and line. */
export async function loadManifests(
  sources: ManifestSource[],
  register: (data: unknown, origin?: Origin) => Declaration,
): Promise<void> {
  const modules = new Map<string, Parsed[]>();

  async function add(files: Parsed[], module: string, callers: string[]): Promise<void> {
    for (const { identity, documents } of files) {
      for (const { data, ...origin } of documents) {
        await expand(register(data, { ...origin, module }), [...callers, identity]);
      }
    }
  }

  async function expand(declaration: Declaration, callers: string[]): Promise<void> {
    const { manifest, directory, address } = declaration;
    if (manifest.kind !== "Module") return;
    const fail = (problem: string): never => {
      throw new UsageError(mistakeIn(declaration, ["spec", "source"], problem));
    };
    const path = isAbsolute(manifest.spec.source) ? manifest.spec.source : join(directory, manifest.spec.source);
    const files = modules.get(path) ?? (await parseAll(path).catch((error: unknown) => fail(messageOf(error))));
    modules.set(path, files);
    if (files.some(({ identity }) => callers.includes(identity))) fail(`a cycle: ${path} would include itself`);
    await add(files, address, callers);
  }

  for (const source of sources) {
    if (typeof source === "string") await add(await parseAll(source), "", []);
    else await expand(register(source), []);
  }
}
