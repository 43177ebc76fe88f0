import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CACHE = join(ROOT, ".cache");

/** Skips the running test with the reason, or fails it in CI. Without a test, as in a benchmark, it throws. */
export function unavailable(context, reason): never {
  if (context && process.env.CI !== "true") context.skip(reason);
  throw new Error(reason);
}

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

/** The path of a released provider binary. `context` is the running test's. */
export async function providerBinary(context, name, version) {
  try {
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
  try {
    return join(await condaPackage("opentofu", "1.11.5"), "bin", "tofu");
  } catch (error) {
    unavailable(context, `OpenTofu could not be fetched: ${error.message}`);
  }
}
