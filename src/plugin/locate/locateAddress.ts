import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { readText } from "../../files/readText.ts";
import { UsageError } from "../../values/UsageError.ts";
import { hostsOf, sourceOf, type Address } from "./Address.ts";
import { isFile } from "./executablesIn.ts";
import { findInstalled } from "./findInstalled.ts";
import { install } from "./install.ts";
import { userStores } from "./userStores.ts";

const VERSION = /^\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$/;

/** The version that the project's lock file selects. */
async function lockedVersion(address: Address, from: string): Promise<string | undefined> {
  const path = join(from, ".terraform.lock.hcl");
  const text = isFile(path) ? await readText(path) : "";
  const sources = hostsOf(address).map((host) => sourceOf({ ...address, host }));
  const entries = [...text.matchAll(/^provider "(.*)" \{[^}]*?^\s*version\s*=\s*"(.*)"/gm)];
  return entries.find(([, source]) => sources.includes(source as string))?.[2];
}

/** The executable of an address: the project's own, one that is on this machine, or else one that is installed now. */
export async function locateAddress(given: Address, from: string): Promise<string> {
  const address = { ...given, version: given.version ?? (await lockedVersion(given, from)) };
  if (address.version !== undefined && !VERSION.test(address.version)) {
    throw new UsageError(`${sourceOf(address)}@${address.version}: expected an exact version, such as 3.6.0`);
  }
  const { TF_DATA_DIR, TFSHADOW_CACHE } = process.env;
  const cache = resolve(TFSHADOW_CACHE || envPaths("tfshadow", { suffix: "" }).cache, "providers");
  return (
    findInstalled(address, [{ path: resolve(from, TF_DATA_DIR || ".terraform", "providers") }]) ??
    findInstalled(address, [...(await userStores(from)), { path: cache }]) ??
    install(address, from, cache)
  );
}
