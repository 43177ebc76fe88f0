import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { CheckOptions } from "../engine/CheckOptions.ts";
import { readDataFile } from "../files/readDataFile.ts";
import { recording, type Recording } from "../gate/recording.ts";
import { plugin } from "../plugin/plugin.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";

const DEFAULT_NAMES = ["mjs", "js", "json", "yaml", "yml"].map((extension) => `tfshadow.config.${extension}`);
const MODULE = /\.[cm]?[jt]s$/;

async function importDefault(path: string): Promise<unknown> {
  try {
    return ((await import(pathToFileURL(path).href)) as { default?: unknown }).default;
  } catch (error) {
    throw new UsageError(`cannot load ${path}: ${messageOf(error)}`);
  }
}

/** What a name on the command line stands for: a recording if it ends in `.json`, and otherwise a plugin. */
export function sideOf(name: string, from = "."): ProviderSource | Recording {
  return name.endsWith(".json") ? recording(from === "." ? name : resolve(from, name)) : plugin(name, resolve(from));
}

export function shadowOf(name: string, from = "."): CheckOptions["shadow"] {
  return name === "live" || name === "replay" ? name : plugin(name, resolve(from));
}

/**
 * The options in a config file: a module's default export, or JSON or YAML. Without a path, `tfshadow.config.*` in the
 * working directory, if there is one. Providers may be given as text, and relative paths start at the file.
 */
export async function readConfig(given: string | undefined): Promise<Partial<CheckOptions>> {
  const path = given ?? DEFAULT_NAMES.find((name) => existsSync(name));
  if (path === undefined) return {};
  const data = MODULE.test(path) ? await importDefault(resolve(path)) : ((await readDataFile(path)) ?? {});
  if (typeof data !== "object" || data === null || Array.isArray(data)) {
    throw new UsageError(`${path}: expected an object of options${MODULE.test(path) ? " as the default export" : ""}`);
  }
  const from = dirname(path);
  const options: Record<string, unknown> = { ...data };
  const mapText = (key: string, map: (text: string) => unknown): void => {
    const one = (value: unknown): unknown => (typeof value === "string" ? map(value) : value);
    if (key in options) options[key] = Array.isArray(options[key]) ? options[key].map(one) : one(options[key]);
  };
  mapText("provider", (name) => sideOf(name, from));
  mapText("shadow", (name) => shadowOf(name, from));
  for (const key of ["examples", "cases", "regressions", "providerConfig", "baseline", "ledger", "fixture"])
    mapText(key, (file) => resolve(from, file));
  return options;
}
