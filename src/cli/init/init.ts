import { existsSync, statSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { OUTPUT_KINDS } from "../../files/OUTPUT_KINDS.ts";
import { checkOutputDirectory, writeOutput } from "../../files/outputs.ts";
import { readText } from "../../files/readText.ts";
import { writing } from "../../files/writing.ts";
import { namesIn } from "../../plugin/locate/executablesIn.ts";
import { indent, printable } from "../../report/formatFinding.ts";
import { shellQuote } from "../../report/shellQuote.ts";
import { takesConfig } from "../../runtime/Harness.ts";
import { UsageError } from "../../values/UsageError.ts";
import { detectProvider } from "./detectProvider.ts";
import { CONFIG, suiteFiles } from "./suiteFiles.ts";

const IGNORED = ["node_modules", ".tfshadow"];

/** False if a file is there already. */
async function writeNew(path: string, text: string): Promise<boolean> {
  if (existsSync(path) && !statSync(path).isDirectory()) return false;
  await writeOutput(path, OUTPUT_KINDS.new, text);
  return true;
}

/** Adds to the end of `.gitignore` the entries that it lacks, and resolves to them. */
async function ignore(root: string): Promise<string[]> {
  const path = join(root, ".gitignore");
  const text = existsSync(path) ? await readText(path) : "";
  const present = text.split("\n").map((line) => line.trim().replace(/^(\*\*)?\/|\/$/g, ""));
  const missing = IGNORED.filter((name) => !present.includes(name)).map((name) => `${name}/`);
  const lines = [...(/(^|\n)$/.test(text) ? [] : [""]), ...missing, ""];
  if (missing.length > 0)
    await writing(path, () => appendFile(path, lines.join(text.includes("\r\n") ? "\r\n" : "\n")));
  return missing;
}

/** The command that installs what the suite imports and the project lacks. */
function installCommand(root: string): string[] {
  const directories = createRequire(join(root, "package.json")).resolve.paths("vitest") ?? [];
  const has = (name: string): boolean => directories.some((directory) => existsSync(join(directory, name)));
  const missing = [
    ...(has("tfshadow") ? [] : [resolve(import.meta.dirname, "..", "..", "..")]),
    ...(has("vitest") ? [] : [Number.parseInt(process.versions.node) < 24 ? "vitest@4" : "vitest@5"]),
  ];
  return missing.length > 0 ? [shellQuote(["npm", "install", "--save-dev", ...missing])] : [];
}

/** Writes a suite for the provider of a repository. Resolves to what was done and what to run next. */
export async function init(root: string, provider?: string): Promise<string> {
  const other = namesIn(root).find((name) => /^tfshadow\.config\.(js|json|ya?ml)$/.test(name));
  if (other)
    throw new UsageError(`${other} exists, and a new ${CONFIG} would be read in its place; move it away first`);
  await checkOutputDirectory(root);
  const detected = await detectProvider(root, provider);
  const done: string[] = [];
  for (const [path, text] of Object.entries(suiteFiles(detected)))
    done.push(`${(await writeNew(join(root, path), text)) ? "Wrote" : "Kept "} ${path}`);
  const ignored = await ignore(root);
  if (ignored.length > 0) done.push(`Added ${ignored.join(" and ")} to .gitignore`);

  const { problem, schema } = detected;
  const notes = [
    ...(problem
      ? [`The provider could not be built and started. See to that, or edit ${CONFIG}:`, ...indent([problem])]
      : []),
    ...(schema && takesConfig(schema)
      ? [`This provider takes config, so it is only validated until you name a backend and types in ${CONFIG}.`]
      : []),
  ];
  const commands = [
    ...installCommand(root),
    "npx tfshadow check                   # find bugs",
    'npx tfshadow check --accept "known"  # put the present ones in the baseline',
    "npx vitest run tfshadow/             # the same check as a suite, for CI",
  ];
  const parts = [done, notes, ["Next:", ...indent(commands)]];
  return printable(parts.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n"));
}
