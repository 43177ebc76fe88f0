import { dirname } from "node:path";
import type { HclFile } from "../config/hcl/read/module/declarationsOf.ts";
import { readHcl } from "../config/hcl/read/readHcl.ts";
import { groupBy } from "../values/groupBy.ts";
import { UsageError } from "../values/UsageError.ts";
import { filesOf, filesWithinLimits, MAX_FILE_MIB, type TextFile } from "./filesOf.ts";
import { importIdsIn } from "./importIdsIn.ts";
import type { Example, Manual, ManualFor } from "./Manual.ts";
import { declaredIn, modulesOfDirectory, modulesOfPage } from "./modulesOf.ts";
import { commonestPrefix, prefixOf, subjectOf } from "./subjectOf.ts";

/** A page, or the HCL files of a directory. */
interface Source {
  about?: string;
  page?: string;
  modules: HclFile[][];
}

function sourcesOf(files: TextFile[]): Source[] {
  const prefix = commonestPrefix(files.map(({ text }) => text));
  const directories = groupBy(
    files.filter(({ isPage }) => !isPage),
    ({ name }) => dirname(name),
  );
  return [
    ...files
      .filter(({ isPage }) => isPage)
      .map((page) => ({
        about: subjectOf(page.name, page.text, prefix),
        page: page.text,
        modules: modulesOfPage(page),
      })),
    ...[...directories].map(([directory, held]) => ({
      about: subjectOf(directory, held.map(({ text }) => text).join("\n"), prefix),
      modules: modulesOfDirectory(held),
    })),
  ];
}

/** The types of the providers whose types are documented or, if none is, all that are declared. */
function subjectsOf(sources: Source[]): Set<string> {
  const documented = sources.flatMap(({ about }) => about ?? []);
  const prefixes = new Set(documented.map(prefixOf));
  const files = new Set(sources.flatMap(({ modules }) => modules.flat()));
  const declared = [...files].flatMap(({ text }) => declaredIn(text).map(({ type }) => type));
  return new Set([...documented, ...declared.filter((type) => prefixes.size === 0 || prefixes.has(prefixOf(type)))]);
}

async function examplesOf({ about, modules }: Source): Promise<Example[]> {
  const examples: Example[] = [];
  for (const files of modules) {
    const { name, line = 1 } = files.find(({ text }) => declaredIn(text).length > 0)!;
    const { configuration } = await readHcl(files, { directory: dirname(name), asExample: true });
    if (Object.keys(configuration).length > 0)
      examples.push({ configuration, place: `${name}:${line}`, ...(about && { about }) });
  }
  return examples;
}

/** Those about a type come first, since a guide may show what no longer works. Each type keeps its own copy. */
function withoutDuplicates(examples: Example[]): Example[] {
  const seen = new Set<string>();
  return [...examples.filter(({ about }) => about), ...examples.filter(({ about }) => !about)].filter(
    ({ configuration, about = "" }) => {
      const text = JSON.stringify(configuration);
      return !seen.has(about + text) && seen.add(about + text).add(text);
    },
  );
}

function addPage({ pages, importIds }: Manual, { about, page }: Source): void {
  if (page === undefined) return;
  const shown = importIdsIn(page);
  for (const { type, id } of about ? [] : shown) if (!importIds.has(type)) importIds.set(type, id);
  if (!about || pages.has(about)) return;
  pages.set(about, page);
  // A page that was copied from another may still name that one's type in its command.
  const own = shown.find(({ type }) => type === about) ?? shown[0];
  if (own && !about.includes(".")) importIds.set(about, own.id);
}

/** Adds some pages and directories, and gives the number of their examples. */
async function addSources(manual: Manual, sources: Source[]): Promise<number> {
  const before = manual.examples.length;
  for (const source of sources) {
    for (const example of await examplesOf(source)) manual.examples.push(example);
    addPage(manual, source);
  }
  return manual.examples.length - before;
}

async function manualOf(fill: (manual: Manual) => Promise<unknown>): Promise<Manual> {
  const manual: Manual = { examples: [], pages: new Map(), importIds: new Map() };
  await fill(manual);
  return { ...manual, examples: withoutDuplicates(manual.examples) };
}

/** Reads checkouts, folders and files, each of which must hold an example. */
export function readManual(paths: string[]): Promise<Manual> {
  return manualOf(async (manual) => {
    for (const path of paths)
      if ((await addSources(manual, sourcesOf(filesOf(path)))) === 0)
        throw new UsageError(
          `${path} holds no example: no .tf file or Markdown code block there declares a resource or a data source. ` +
            `Give a provider's checkout, a folder or a file that has one, in UTF-8 and of at most ${MAX_FILE_MIB} MiB`,
        );
  });
}

/** The manual of a repository that may be any provider's. It is parsed once, and only for a provider that it is about. */
export function manualOfRepository(root: string): ManualFor {
  const sources = sourcesOf(filesWithinLimits(root));
  const subjects = subjectsOf(sources);
  let manual: Promise<Manual> | undefined;
  return async (types) =>
    types.some((type) => subjects.has(type)) ? (manual ??= manualOf((one) => addSources(one, sources))) : undefined;
}
