import picocolors from "picocolors";
import { exitStatus, type Report } from "../engine/Report.ts";
import { OUTPUT_KINDS } from "../files/OUTPUT_KINDS.ts";
import { checkOutput, checkOutputDirectory, isInTheWay, writeOutput } from "../files/outputs.ts";
import type { TextOptions } from "../report/formatFinding.ts";
import { formatReport } from "../report/formatReport.ts";
import { UsageError } from "../values/UsageError.ts";
import { print } from "./print.ts";

export interface ReportFlags {
  json?: boolean;
  html?: string;
  out?: string;
}

type Outputs = ReportFlags & { baseline?: unknown; ledger?: unknown };

/** Refuses outputs of which one would take the place of another. */
export async function checkOutputsApart(outputs: Outputs): Promise<void> {
  for (const file of ["html", "baseline"] as const)
    for (const other of ["html", "baseline", "out", "ledger"] as const) {
      const [one, two] = [outputs[file], outputs[other]];
      if (file !== other && typeof one === "string" && typeof two === "string" && (await isInTheWay(one, two)))
        throw new UsageError(`--${file} ${one} is in the way of --${other} ${two}; give each a path of its own`);
    }
}

/** Refuses, before a run, the outputs that could not be written after it. */
export async function checkReportFlags(flags: Outputs): Promise<void> {
  const { html, out } = flags;
  await print("");
  if (html !== undefined) await checkOutput(html, OUTPUT_KINDS.html);
  if (out !== undefined) await checkOutputDirectory(out);
  await checkOutputsApart(flags);
}

/**
 * Prints a report as text or JSON, writes the files that were asked for, and sets the exit status. An output that
 * fails does not hold up the others.
 */
export async function printReport(
  report: Report,
  { json, html, out }: ReportFlags,
  rerun?: TextOptions["rerun"],
): Promise<void> {
  process.exitCode = exitStatus(report);
  const color = picocolors.isColorSupported;
  const failures: unknown[] = [];
  const note = (error: unknown): void => void failures.push(error);
  await print(`${json ? JSON.stringify(report, null, 2) : formatReport(report, { color, rerun })}\n`).catch(note);
  if (out !== undefined) {
    const { writeFindings } = await import("../report/hcl/writeFindings.ts");
    await writeFindings(report, out).catch(note);
  }
  if (html !== undefined) {
    const { formatHtml } = await import("../report/html/formatHtml.ts");
    await writeOutput(html, OUTPUT_KINDS.html, formatHtml(report, { rerun })).catch(note);
  }
  if (failures.length > 0) throw failures[0];
}
