import { closeSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { hostname } from "node:os";
import { basename, join, resolve } from "node:path";
import { checkFormat } from "../files/checkShape.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import type { DynamicFactory } from "../pulumi/dynamicSource.ts";
import { Harness, type Leak } from "../runtime/Harness.ts";
import { DEFAULT_LEDGER, LEDGER_NAME, NESTED_LEDGER } from "../runtime/ledgerDirectory.ts";
import { isOpen, removeLedger, writeLedger, type LedgerEntry, type LedgerHeader } from "../runtime/Ledger.ts";
import type { RunOptions } from "../runtime/RunOptions.ts";
import { UsageError } from "../values/UsageError.ts";
import { sweepLedger } from "./sweepLedger.ts";

export interface SweepOptions extends RunOptions {
  /** Use this in place of the executable that the ledger names. Needed for an in-process provider, and for a Pulumi one. */
  provider?: ProviderSource | DynamicFactory<never>;
  /** For a Pulumi provider, the `name` that it was checked under. It gets no other resource's objects. Default `"dynamic"`. */
  name?: string;
  /**
   * Strikes out creates that never answered, once you have looked for their objects: all of them, or those whose
   * listing holds this text, such as a prefix. Default false.
   */
  dismiss?: boolean | string;
}

export interface SweepReport {
  /** Nothing is left, and nothing is in doubt. */
  ok: boolean;
  destroyed: Omit<Leak, "reason">[];
  /** Objects that are still there, and still in the ledger. */
  leaks: Leak[];
  /** Creates that never answered, and whose objects were not found. Look for these by hand: they stay in the ledger until they are dismissed. */
  unknownCreates: Omit<Leak, "reason">[];
  dismissed: Omit<Leak, "reason">[];
  /** Ledgers of runs that may still be in progress, which were left alone. */
  inProgress: string[];
}

/** How far two readings of one process's start time may be apart. */
const START_SLACK_MS = 10_000;

/** Destroys what killed runs have left in their ledgers. */
export async function sweep(options: SweepOptions = {}): Promise<SweepReport> {
  const { dismiss = false } = options;
  if (typeof dismiss !== "boolean" && !(typeof dismiss === "string" && dismiss.trim()))
    throw new UsageError(
      `dismiss: got ${JSON.stringify(dismiss)}; give a text that the listing holds, or true for all`,
    );
  const directory = resolve(options.ledger ?? DEFAULT_LEDGER);
  const paths = (await Promise.all([directory, join(directory, NESTED_LEDGER)].map(ledgersIn))).flat();
  const report: SweepReport = { ok: true, destroyed: [], leaks: [], unknownCreates: [], dismissed: [], inProgress: [] };
  await Harness.run(options, async (harness) => {
    for (const path of paths) {
      const { header, entries } = (await readLedger(path)) ?? {};
      if (!header || !entries) continue;
      if (await isRunning(header)) {
        report.inProgress.push(path);
        continue;
      }
      const kept = (await sweepLedger(harness, entries, options, report)).filter(isOpen);
      if (kept.length === 0) removeLedger(path);
      else closeSync(writeLedger(path, { ...header, ended: true }, kept));
    }
  });
  return { ...report, ok: report.leaks.length + report.unknownCreates.length === 0 };
}

async function ledgersIn(directory: string): Promise<string[]> {
  const names = await readdir(directory).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return [];
    throw new UsageError(`cannot read the ledgers in ${directory} (${error.code}); give their directory with --ledger`);
  });
  return names.sort().flatMap((name) => (name.endsWith(".jsonl") ? [join(directory, name)] : []));
}

/** Undefined for a file of the user's, which has neither the name of a ledger nor its first line. */
async function readLedger(path: string): Promise<{ header: LedgerHeader; entries: LedgerEntry[] } | undefined> {
  // A kill can cut the last line short, and then nothing was done on the strength of it.
  const lines = (await readFile(path, "utf8")).split("\n").slice(0, -1);
  if (!LEDGER_NAME.test(basename(path)) && !/^(?=.*"format")(?=.*"pid")(?=.*"started")/.test(lines[0] ?? ""))
    return undefined;
  let header: LedgerHeader;
  const entries = new Map<number, LedgerEntry>();
  try {
    header = JSON.parse(lines.shift() ?? "") as LedgerHeader;
    for (const entry of lines.map((line) => JSON.parse(line) as LedgerEntry)) entries.set(entry.id, entry);
  } catch {
    throw new UsageError(`${path} is damaged: it is not one JSON object a line`);
  }
  checkFormat(header, 1, path);
  return { header, entries: [...entries.values()].filter(({ objects }) => objects) };
}

async function isRunning({ ended, host, pid, started }: LedgerHeader): Promise<boolean> {
  if (ended) return false;
  if (host !== hostname()) return true;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ESRCH") return false;
  }
  // The ID may have gone to a younger process since. When in doubt, the run lives.
  const { default: pidusage } = await import("pidusage");
  const usage = await pidusage(pid, { maxage: 1000 }).catch(() => undefined);
  return !usage || (usage.memory > 0 && usage.timestamp - usage.elapsed < started + START_SLACK_MS);
}
