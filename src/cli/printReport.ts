import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import picocolors from "picocolors";
import { exitStatus, type Report } from "../engine/Report.ts";
import type { TextOptions } from "../report/formatFinding.ts";
import { formatReport } from "../report/formatReport.ts";

export interface ReportFlags {
  json?: boolean;
  html?: string;
  out?: string;
}

/** Prints a report as text or JSON, writes the files that were asked for, and sets the exit status. */
export async function printReport(
  report: Report,
  { json, html, out }: ReportFlags,
  rerun?: TextOptions["rerun"],
): Promise<void> {
  console.log(
    json ? JSON.stringify(report, null, 2) : formatReport(report, { color: picocolors.isColorSupported, rerun }),
  );
  process.exitCode = exitStatus(report);
  if (out !== undefined) await (await import("../report/hcl/writeFindings.ts")).writeFindings(report, out);
  if (html === undefined) return;
  const { formatHtml } = await import("../report/html/formatHtml.ts");
  await mkdir(dirname(html), { recursive: true });
  await writeFile(html, formatHtml(report, { rerun }));
}
