import picocolors from "picocolors";
import { exitStatus, type Report } from "../engine/Report.ts";
import { OUTPUT_KINDS } from "../files/OUTPUT_KINDS.ts";
import { checkOutput, checkOutputDirectory, writeOutput } from "../files/outputs.ts";
import type { TextOptions } from "../report/formatFinding.ts";
import { formatReport } from "../report/formatReport.ts";
import { print } from "./print.ts";

export interface ReportFlags {
  json?: boolean;
  html?: string;
  out?: string;
}

/** Refuses, before a run, the outputs that could not be written after it. */
export async function checkReportFlags({ html, out }: ReportFlags): Promise<void> {
  await print("");
  if (html !== undefined) await checkOutput(html, OUTPUT_KINDS.html);
  if (out !== undefined) await checkOutputDirectory(out);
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
