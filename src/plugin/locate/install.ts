import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { lstat, mkdir, mkdtemp, realpath, rename, rm, symlink, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { promisify } from "node:util";
import { reapOnExit } from "../../provider/reapOnExit.ts";
import { UsageError } from "../../values/UsageError.ts";
import { sourceOf, type Address } from "./Address.ts";
import { findInstalled } from "./findInstalled.ts";

const TIMEOUT_MS = 15 * 60_000;

/** Runs `init` with the first CLI that exists. Resolves to what it printed, or to undefined if there is none. */
async function init(directory: string): Promise<{ cli: string; failed: boolean; output: string } | undefined> {
  const { TFSHADOW_CLI } = process.env;
  const env: NodeJS.ProcessEnv = {
    ...process.env,
    TF_DATA_DIR: "data",
    TF_IN_AUTOMATION: "1",
    CHECKPOINT_DISABLE: "1",
  };
  // The CLI installs nothing for a provider that is attached.
  delete env.TF_REATTACH_PROVIDERS;
  for (const name of ["TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR"]) env[name] &&= resolve(env[name]);
  for (const cli of TFSHADOW_CLI ? [TFSHADOW_CLI] : ["tofu", "terraform"]) {
    const command = /[\\/]/.test(cli) ? resolve(cli) : cli;
    const flags = ["init", "-backend=false", "-input=false", "-no-color"];
    try {
      const { stdout } = await promisify(execFile)(command, flags, { cwd: directory, env, timeout: TIMEOUT_MS });
      return { cli, failed: false, output: stdout };
    } catch (error) {
      const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
      if (code !== "ENOENT") return { cli, failed: true, output: stderr || message };
    }
  }
  return undefined;
}

/** Moves an installed package into the cache in one step, so that runs at the same time see all of it or none. */
async function keep(executable: string, installed: string, cache: string): Promise<string> {
  // A link leads into the user's own plugin cache or mirror.
  if ((await lstat(dirname(executable))).isSymbolicLink()) return realpath(executable);
  const kept = join(cache, relative(installed, executable));
  await mkdir(dirname(dirname(kept)), { recursive: true });
  await rename(dirname(executable), dirname(kept)).catch((error: unknown) => {
    if (!existsSync(kept)) throw error;
  });
  return kept;
}

/** Has the user's own CLI install a provider, so that their mirrors, credentials and signature checks apply. */
export async function install(address: Address, from: string, cache: string): Promise<string> {
  const name = [sourceOf(address), address.version].filter(Boolean).join("@");
  await mkdir(cache, { recursive: true });
  const directory = await mkdtemp(join(cache, ".install-"));
  const forget = reapOnExit({ directory });
  try {
    const wanted = { source: sourceOf(address), version: address.version };
    await writeFile(join(directory, "main.tf.json"), JSON.stringify({ terraform: { required_providers: { wanted } } }));
    const mirror = resolve(from, "terraform.d");
    if (existsSync(mirror)) await symlink(mirror, join(directory, "terraform.d"), "junction");

    const outcome = await init(directory);
    if (!outcome) {
      const missing = process.env.TFSHADOW_CLI
        ? `no ${process.env.TFSHADOW_CLI} (TFSHADOW_CLI)`
        : "no tofu or terraform on PATH";
      throw new UsageError(
        `${name} is not in .terraform, the plugin cache or a mirror, and there is ${missing} to install it. ` +
          "Install one of them, or give the path of the provider's executable",
      );
    }
    const installed = join(directory, "data", "providers");
    const executable = outcome.failed ? undefined : findInstalled(address, [{ path: installed }]);
    if (executable) return await keep(executable, installed, cache);
    throw new UsageError(`${outcome.cli} did not install ${name}:\n${outcome.output.trim()}`);
  } finally {
    await rm(directory, { recursive: true, force: true }).finally(forget);
  }
}
