import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { providerTypeOf } from "../pluginEnvironment.ts";

/** What releases and builds put beside the executable under its name. */
const COMPANION = /(\.(json|zip|gz|sig|asc|pem|sbom|txt|md|log|go|iml|sha256)|SHA256SUMS)$/i;

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The names in a directory, in order. None if it cannot be read. */
export function namesIn(directory: string): string[] {
  try {
    return readdirSync(directory).sort();
  } catch {
    return [];
  }
}

/** The paths of the provider executables that a directory holds directly. */
export function executablesIn(directory: string): string[] {
  return namesIn(directory)
    .filter((name) => providerTypeOf(name) !== undefined && !COMPANION.test(name))
    .map((name) => join(directory, name))
    .filter(isFile);
}
