import { isDataSource } from "../values/Schema.ts";
import { plainFinding, type Finding, type ResourceReport } from "./Report.ts";
import type { Testbed } from "./Testbed.ts";

export const REMEDY = "Give it a config that works, or leave it out of the types to check.";

/** The finding for a loop that made no object, unless the report has the reason already. An error leaves it missing. */
export function neverCreated(report: ResourceReport, { options }: Testbed, advice: string): Finding[] {
  const { type, accepted, creates, coverage, refusals, missing } = report;
  if ((options.validateOnly ? accepted : creates) > 0 || missing.length > 0) return [];
  const what =
    accepted === 0 ? "No valid config was found" : isDataSource(type) ? "No read succeeded" : "No create succeeded";
  const message = `${what}, so nothing has been checked. ${coverage?.rejection ? `Try: ${coverage.rejection.override}` : advice}`;
  // A data source often reads what only its user can make exist.
  const severity = isDataSource(type) && accepted > 0 ? "warning" : "error";
  if (severity === "error") missing.push(`${what}. ${REMEDY}`);
  return [
    plainFinding("never-created", type, message, {
      severity,
      output: refusals[0]?.message ?? coverage?.rejection?.message,
    }),
  ];
}
