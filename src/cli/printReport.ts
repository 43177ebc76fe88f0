import picocolors from "picocolors";
import { exitStatus, type Report } from "../check/Report.ts";
import type { TextOptions } from "../report/formatFinding.ts";
import { formatReport } from "../report/formatReport.ts";

/** Prints a report as text or JSON, and sets the exit status by it. */
export function printReport(report: Report, json: boolean | undefined, rerun?: TextOptions["rerun"]): void {
  console.log(
    json ? JSON.stringify(report, null, 2) : formatReport(report, { color: picocolors.isColorSupported, rerun }),
  );
  process.exitCode = exitStatus(report);
}
