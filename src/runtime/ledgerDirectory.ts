import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";

export const DEFAULT_LEDGER = join(".tfshadow", "ledger");
/** Takes the ledgers of a directory whose `.gitignore` is the user's. */
export const NESTED_LEDGER = ".tfshadow-ledger";
export const LEDGER_NAME = /^[\da-f-]{36}\.jsonl/;

const HEADING = "# tfshadow's ledgers hold secrets.\n";

const isDefault = (directory: string): boolean => directory.endsWith(sep + DEFAULT_LEDGER);
const isOwn = (directory: string): boolean => isDefault(directory) || basename(directory) === NESTED_LEDGER;

/** A directory that the user chose may hold other files, which git must go on seeing. */
function rulesFor(directory: string): string {
  return HEADING + (isOwn(directory) ? "*\n" : "/????????-????-????-????-????????????.jsonl*\n/.gitignore\n");
}

function hasUsersRules(directory: string): boolean {
  try {
    return readFileSync(join(directory, ".gitignore"), "utf8") !== rulesFor(directory);
  } catch {
    return false;
  }
}

/** Where a new ledger goes, so that it can be kept from git with no change to a file of the user's. */
export function placeOfLedgers(directory: string): string {
  return hasUsersRules(directory) ? join(directory, NESTED_LEDGER) : directory;
}

/** Makes a directory for ledgers, which keeps them from git. */
export function makeLedgerDirectory(directory: string): void {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const path = join(directory, ".gitignore");
  if (!existsSync(path)) writeFileSync(path, rulesFor(directory), { mode: 0o600 });
}

/** Once the last ledger has gone, removes all that was made for it. */
export function tidyLedgerDirectory(directory: string): void {
  const isNeeded = (): boolean => readdirSync(directory).some((name) => LEDGER_NAME.test(name));
  try {
    if (hasUsersRules(directory) || isNeeded()) return;
    rmSync(join(directory, ".gitignore"), { force: true });
    // Another run may have begun just now.
    if (isNeeded() || (isOwn(directory) && readdirSync(directory).length > 0)) return makeLedgerDirectory(directory);
    if (isOwn(directory)) rmdirSync(directory);
    if (isDefault(directory)) rmdirSync(dirname(directory));
  } catch {
    // They hold other files, or another run has tidied up first.
  }
}
