import { closeSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { checkFormat } from "../files/checkShape.ts";
import { plugin } from "../plugin/plugin.ts";
import { intercept } from "../provider/Call.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import { dynamicKeeper } from "../pulumi/dynamicKeeper.ts";
import type { DynamicFactory } from "../pulumi/dynamicSource.ts";
import { describeObject } from "../runtime/Cleanup.ts";
import { Harness, type Leak, type ProviderSetup } from "../runtime/Harness.ts";
import { DEFAULT_LEDGER, removeLedger, writeLedger, type LedgerEntry, type LedgerHeader } from "../runtime/Ledger.ts";
import type { RunOptions } from "../runtime/RunOptions.ts";
import { Secrets } from "../runtime/Secrets.ts";
import { Worker } from "../runtime/Worker.ts";
import { terraformKeeper } from "../terraform/terraformKeeper.ts";
import { schemaOf } from "../values/Schema.ts";
import { parseStateJson } from "../values/stateJson.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";
import { member, type Value } from "../values/Value.ts";
import { isSource } from "./optionShapes.ts";
import { dynamicSides } from "./pulumi/dynamicSides.ts";

export interface SweepOptions extends RunOptions {
  /** Use this in place of the executable that the ledger names. Needed for an in-process provider, and for a Pulumi one. */
  provider?: ProviderSource | DynamicFactory<never>;
  /** For a Pulumi provider, the `name` that it was checked under. It gets no other resource's objects. Default `"dynamic"`. */
  name?: string;
}

export interface SweepReport {
  /** Nothing is left, and nothing is in doubt. */
  ok: boolean;
  destroyed: Omit<Leak, "reason">[];
  /** Objects that are still there, and still in the ledger. */
  leaks: Leak[];
  /** Creates that never answered. Look for these by hand: they are listed this once. */
  unknownCreates: Omit<Leak, "reason">[];
  /** Ledgers of runs that may still be in progress, which were left alone. */
  inProgress: string[];
}

/** How far two readings of one process's start time may be apart. */
const START_SLACK_MS = 10_000;

/** Destroys what killed runs have left in their ledgers. */
export async function sweep(options: SweepOptions = {}): Promise<SweepReport> {
  const directory = resolve(options.ledger ?? DEFAULT_LEDGER);
  const names = (
    await readdir(directory).catch((error: NodeJS.ErrnoException) =>
      error.code === "ENOENT" ? [] : Promise.reject(error),
    )
  ).sort();
  const report: SweepReport = { ok: true, destroyed: [], leaks: [], unknownCreates: [], inProgress: [] };
  await Harness.run(options, async (harness) => {
    for (const path of names.filter((name) => name.endsWith(".jsonl")).map((name) => join(directory, name))) {
      const { header, entries } = await readLedger(path);
      if (await isRunning(header)) {
        report.inProgress.push(path);
        continue;
      }
      const left: LedgerEntry[] = [];
      // Later objects may depend on earlier ones.
      entries.sort((a, b) => (a.rank ?? Number.MAX_SAFE_INTEGER) - (b.rank ?? Number.MAX_SAFE_INTEGER));
      for (const entry of entries.reverse()) left.unshift(await sweepEntry(harness, entry, options, report));
      const kept = left.filter(({ objects }) => objects.length > 0);
      if (kept.length === 0) removeLedger(path);
      else closeSync(writeLedger(path, { ...header, ended: true }, kept));
    }
  });
  return { ...report, ok: report.leaks.length + report.unknownCreates.length === 0 };
}

async function readLedger(path: string): Promise<{ header: LedgerHeader; entries: LedgerEntry[] }> {
  // A kill can cut the last line short, and then nothing was done on the strength of it.
  const lines = (await readFile(path, "utf8")).split("\n").slice(0, -1);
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

/** Destroys an entry's objects, and gives the entry with those that are left. */
async function sweepEntry(
  harness: Harness,
  entry: LedgerEntry,
  options: SweepOptions,
  report: SweepReport,
): Promise<LedgerEntry> {
  const { provider, type: resource, objects, creating } = entry;
  if (creating !== undefined) report.unknownCreates.push({ resource, object: creating });
  const left = [];
  for (const stored of objects) {
    const [worker, secrets] = [new Worker(harness), new Secrets(harness.secrets)];
    let object = "(it cannot be shown without its provider's schema)";
    try {
      const setup = await setupOf(harness, entry, options);
      const { block } = schemaOf(setup.schema, resource) ?? {};
      if (!block && !provider.dynamic) throw new Error(`the provider has no type ${resource}`);
      const state = parseStateJson(stored.json);
      if (block) secrets.addSensitive(block, state);
      // Nothing says which outputs of a dynamic provider are secrets.
      object = describeObject(block ? (state as Value) : { id: member(state as Value, "id") }, block, secrets);
      await worker.begin(secrets);
      const process = worker.process("", setup);
      const handler = intercept(
        (call) => process.call(call),
        [harness.limits.interceptor(() => true), secrets.intercept],
      );
      const maker = { handler, schema: setup.schema, renew: () => process.renew() };
      await (provider.dynamic ? dynamicKeeper : terraformKeeper).tearDown(maker, resource, stored);
      report.destroyed.push({ resource, object });
    } catch (error) {
      left.push(stored);
      report.leaks.push({ resource, object, reason: secrets.scrub(messageOf(error)) });
    } finally {
      await worker.close();
    }
  }
  return { ...entry, objects: left, creating: undefined };
}

async function setupOf(
  harness: Harness,
  entry: LedgerEntry,
  { provider, name = "dynamic" }: SweepOptions,
): Promise<ProviderSetup> {
  const { executable, config, env, dynamic } = entry.provider;
  if (dynamic && provider && !isSource(provider) && name === entry.type)
    return (await dynamicSides(harness, provider as DynamicFactory, config as Record<string, string>)).real;
  if (dynamic) throw new Error(`its provider ran in-process; call sweep({ provider, name: "${entry.type}" }) with it`);
  if (!isSource(provider) && !executable)
    throw new Error("its provider ran in-process; call sweep({ provider }) with it");
  return harness.setUp(isSource(provider) ? (provider as ProviderSource) : plugin(executable as string), config, env);
}
