import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { plugin } from "../../src/plugin/plugin.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CACHE = join(ROOT, ".cache");

/** Skips the running test with the reason, or fails it in CI. Without a test, as in a benchmark, it throws. */
export function unavailable(context, reason): never {
  if (context && process.env.CI !== "true") context.skip(reason);
  throw new Error(reason);
}

/** The path of a program on PATH, if there is one. */
export function onPath(name) {
  const file = process.platform === "win32" ? `${name}.exe` : name;
  const directories = (process.env.PATH ?? "").split(delimiter);
  return directories.map((directory) => join(directory, file)).find((path) => existsSync(path));
}

const fromConda = (name, version) =>
  existsSync(join(CACHE, `${name}-${version}`)) || onPath("micromamba") !== undefined;

/** The prefix of a pinned conda-forge package, fetched into the cache on first use. */
export async function condaPackage(name, version, { dependencies = false } = {}) {
  const prefix = join(CACHE, `${name}-${version}`);
  if (existsSync(prefix)) return prefix;
  mkdirSync(CACHE, { recursive: true });
  const staging = mkdtempSync(join(CACHE, "staging-"));
  try {
    const flags = ["-y", "-q", "-c", "conda-forge", ...(dependencies ? [] : ["--no-deps"])];
    await promisify(execFile)("micromamba", ["create", ...flags, "-p", join(staging, "env"), `${name}=${version}`]);
    // Another test file may have fetched it meanwhile.
    if (!existsSync(prefix)) renameSync(join(staging, "env"), prefix);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return prefix;
}

/** The publishers of the providers that are not HashiCorp's. */
const NAMESPACES = { postgresql: "cyrilgdn", restapi: "mastercard" };

/** The path of a released provider binary: from conda-forge, or else by its address. `context` is the running test's. */
export async function providerBinary(context, name, version) {
  try {
    if (!fromConda(`terraform-provider-${name}`, version))
      return await plugin(`${NAMESPACES[name] ?? "hashicorp"}/${name}@${version}`).locate();
    const prefix = await condaPackage(`terraform-provider-${name}`, version);
    const files = readdirSync(prefix, { recursive: true, withFileTypes: true });
    const found = files.find((file) => file.isFile() && /^terraform-provider-(?!.*\.json$)/.test(basename(file.name)));
    return join(found.parentPath, found.name);
  } catch (error) {
    unavailable(context, `terraform-provider-${name} ${version} could not be fetched: ${error.message}`);
  }
}

/** The path of the real OpenTofu CLI. */
export async function tofuBinary(context) {
  if (!fromConda("opentofu", "1.11.5"))
    return onPath("tofu") ?? unavailable(context, "neither tofu nor micromamba is on PATH");
  try {
    return join(await condaPackage("opentofu", "1.11.5"), "bin", "tofu");
  } catch (error) {
    unavailable(context, `OpenTofu could not be fetched: ${error.message}`);
  }
}
