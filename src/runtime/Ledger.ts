import { randomUUID } from "node:crypto";
import { closeSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Held, Lead } from "../driver/Keeper.ts";
import { cannotWrite } from "../files/writing.ts";
import type { InputObject } from "../values/Input.ts";
import { UsageError } from "../values/UsageError.ts";
import { DEFAULT_LEDGER, makeLedgerDirectory, placeOfLedgers, tidyLedgerDirectory } from "./ledgerDirectory.ts";

/** The file is written anew once it has grown by this much, so that a long run does not fill the disk. */
const COMPACT_BYTES = 4 * 2 ** 20;

/** All that is needed to start and configure a provider again. */
export interface LedgerProvider {
  /** Unset for an in-process provider. */
  executable?: string;
  config: InputObject;
  env: Record<string, string>;
  /** It is a Pulumi dynamic provider. */
  dynamic?: true;
}

export interface LedgerHeader {
  format: 1;
  host: string;
  pid: number;
  /** When the process started, in milliseconds since 1970, since its ID may be reused. */
  started: number;
  /** The run has ended, though its process may live on. */
  ended?: boolean;
}

/** One object, or the create of one. A later line with the same `id` replaces an earlier one. */
export interface LedgerEntry {
  id: number;
  provider: LedgerProvider;
  type: string;
  objects: Held[];
  /** Their states came with an error, and are known to name nobody else's objects. */
  ours?: true;
  /** The config of a create or update that has not answered, with secrets hidden. */
  creating?: string;
  /** Where to look for what its unanswered and failed calls have made. */
  leads?: Lead[];
  /** Its place in the order of its configuration. A sweep takes those without one first, then the highest. */
  rank?: number;
}

/** True if an entry leaves a sweep something to do. */
export function isOpen({ objects, creating, leads = [] }: Omit<LedgerEntry, "id">): boolean {
  return objects.length + leads.length > 0 || creating !== undefined;
}

/** The objects that a run may have in a backend, on disk before they exist, so that `sweep` can finish a killed run. */
export class Ledger {
  readonly #entries = new Map<number, LedgerEntry>();
  #ids = 0;
  #descriptor?: number;
  #written = 0;
  readonly path: string;

  constructor(directory: string = DEFAULT_LEDGER) {
    this.path = join(placeOfLedgers(resolve(directory)), `${randomUUID()}.jsonl`);
  }

  /** Gives the function that keeps one entry up to date. It returns once the line is with the system. */
  entry(): (entry: Omit<LedgerEntry, "id">) => void {
    const id = this.#ids++;
    return (entry) => {
      if (isOpen(entry)) this.#entries.set(id, { id, ...entry });
      else if (!this.#entries.delete(id)) return;
      if (this.#descriptor === undefined || this.#written > COMPACT_BYTES) return this.#rewrite(false);
      const line = `${JSON.stringify(this.#entries.get(id) ?? { id })}\n`;
      try {
        writeFileSync(this.#descriptor, line);
      } catch (error) {
        throw unwritable(this.path, error);
      }
      this.#written += line.length;
    };
  }

  /** Removes the file, unless objects are left for `sweep`. */
  close(): void {
    if (this.#descriptor === undefined) return;
    if (this.#entries.size > 0) this.#rewrite(true);
    closeSync(this.#descriptor);
    this.#descriptor = undefined;
    if (this.#entries.size === 0) removeLedger(this.path);
  }

  #rewrite(ended: boolean): void {
    const header: LedgerHeader = {
      format: 1,
      host: hostname(),
      pid: process.pid,
      started: performance.timeOrigin,
      ended,
    };
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
    this.#descriptor = writeLedger(this.path, header, [...this.#entries.values()]);
    this.#written = 0;
  }
}

/** Replaces a ledger file in one step, readable by its owner alone, and gives the open descriptor. */
export function writeLedger(path: string, header: LedgerHeader, entries: LedgerEntry[], retries = 3): number {
  try {
    makeLedgerDirectory(dirname(path));
    const descriptor = openSync(`${path}.new`, "w", 0o600);
    writeFileSync(descriptor, [header, ...entries].map((line) => `${JSON.stringify(line)}\n`).join(""));
    renameSync(`${path}.new`, path);
    // Another run that has just ended may have taken the rules away.
    makeLedgerDirectory(dirname(path));
    return descriptor;
  } catch (error) {
    // Another run that has just ended may have removed the empty directory.
    if ((error as NodeJS.ErrnoException).code === "ENOENT" && retries > 0)
      return writeLedger(path, header, entries, retries - 1);
    throw unwritable(path, error);
  }
}

function unwritable(path: string, error: unknown): UsageError {
  const { message } = cannotWrite(`the ledger in ${dirname(path)}`, error);
  return new UsageError(`${message}; choose another directory with --ledger`);
}

export function removeLedger(path: string): void {
  rmSync(path, { force: true });
  tidyLedgerDirectory(dirname(path));
}
