import { exec, type ExecException } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { prefixesIn } from "../config/unique.ts";
import type { Harness } from "../runtime/Harness.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";
import { plainFinding, type Finding, type Report } from "./Report.ts";

const LIMITS = { timeout: 10 * 60_000, maxBuffer: 256 * 2 ** 20 };
/** A backend may finish its deletes late, so an inventory that differs is taken again after each of these. */
const PAUSES_MS = [250, 1000];
const EMPTY = "That other objects are untouched: the inventory listed nothing, before or after the run.";

/** What the comparison of two inventories adds to a report. */
export interface InventoryResult {
  change?: Report["inventory"];
  findings: Finding[];
  incomplete: string[];
  notChecked?: string[];
}

async function listingOf(command: string, signal?: AbortSignal): Promise<{ lines: string[]; stderr: string }> {
  const running = promisify(exec)(command, { ...LIMITS, signal });
  running.child.stdin?.end();
  const output = await running.catch(({ code, signal: ended, stderr = "" }: ExecException) => {
    const how = typeof code === "number" ? `status ${code}` : (code ?? ended);
    throw new UsageError(
      `the inventory command ended with ${how}, and must list the backend's objects and exit 0. ${stderr.slice(-1000)}`.trim(),
    );
  });
  return { lines: output.stdout.split(/\r?\n/).filter((line) => line.trim() !== ""), stderr: output.stderr.trim() };
}

/** The lines that are left once each of the `others` has cancelled one that is equal to it. */
function without(lines: string[], others: string[]): string[] {
  const left = new Map<string, number>();
  for (const line of others) left.set(line, (left.get(line) ?? 0) + 1);
  return lines.filter((line) => left.set(line, (left.get(line) ?? 0) - 1).get(line)! < 0).sort();
}

function findingsOf({ removed, added }: NonNullable<Report["inventory"]>): Finding[] {
  const details = [
    ...removed.map((line) => ({ path: "", message: `changed or deleted: ${line}` })),
    ...added.map((line) => ({ path: "", message: `changed or left behind: ${line}` })),
  ];
  const message = "The inventory after the run differs from the one before it";
  return details.length > 0 ? [plainFinding("inventory-change", "provider", message, { details })] : [];
}

/**
 * Runs the user's inventory command, and throws a `UsageError` if that fails. Gives the function that runs it again and
 * compares the lines, in any order.
 */
export async function watchInventory(
  command: string | undefined,
  harness: Harness,
): Promise<() => Promise<InventoryResult>> {
  const { secrets, limits } = harness;
  const before =
    command === undefined
      ? undefined
      : await listingOf(command, limits.signal).catch((error: unknown) =>
          limits.signal.aborted ? undefined : Promise.reject(error),
        );
  if (command === undefined || !before) return async () => ({ findings: [], incomplete: [] });
  const shown = (lines: string[]): string[] => lines.map((line) => secrets.scrub(line));
  const compare = async ([pause, ...later]: number[]): Promise<InventoryResult> => {
    // What an interrupted run has left is worth knowing too.
    const { lines: after, stderr } = await listingOf(command, limits.signal.aborted ? undefined : limits.signal);
    const change = { removed: shown(without(before.lines, after)), added: shown(without(after, before.lines)) };
    if (before.lines.length + after.length === 0) {
      // The status of a pipeline is that of its last command.
      const complaint = stderr || before.stderr;
      if (complaint)
        throw new UsageError(`the inventory command has listed nothing, and said: ${complaint.slice(-1000)}`);
      return { change, findings: [], incomplete: [], notChecked: [EMPTY] };
    }
    const findings = findingsOf({ ...change, added: change.added.filter((line) => !isOfRelease(line, harness)) });
    if (findings.length === 0 || pause === undefined) return { change, findings, incomplete: [] };
    await sleep(pause);
    return compare(later);
  };
  return () =>
    compare(PAUSES_MS).catch((error: unknown) => ({
      findings: [],
      incomplete: [`After the run, ${secrets.scrub(messageOf(error))}`],
    }));
}

/** True if a line has the prefix of an object that a release has left, which is listed and fails nothing. */
function isOfRelease(line: string, { leaks, unknownCreates, failedCreates }: Harness): boolean {
  const prefixes = prefixesIn(line);
  return [...leaks, ...unknownCreates, ...failedCreates].some(
    ({ object, ofRelease }) => ofRelease && prefixes.some((prefix) => object.includes(prefix)),
  );
}
