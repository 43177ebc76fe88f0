import { isDataSource } from "../values/Schema.ts";
import { plainFinding, type Finding, type ResourceReport } from "./Report.ts";
import type { Testbed } from "./Testbed.ts";

/** The finding for a loop that made no object, if it made none. */
export function neverCreated(
  report: ResourceReport,
  { harness, options, fixture }: Testbed,
  advice: string,
): Finding[] {
  const { type, accepted, creates, coverage, refusals } = report;
  if ((options.validateOnly ? accepted : creates) > 0 || harness.limits.stopped === "interrupted" || fixture?.broken)
    return [];
  const what =
    accepted === 0 ? "No valid config was found" : isDataSource(type) ? "No read succeeded" : "No create succeeded";
  const message = `${what}, so nothing has been checked. ${coverage?.rejection ? `Try: ${coverage.rejection.override}` : advice}`;
  // A data source often reads what only its user can make exist.
  const severity = isDataSource(type) && accepted > 0 ? "warning" : "error";
  return [
    plainFinding("never-created", type, message, {
      severity,
      output: refusals[0]?.message ?? coverage?.rejection?.message,
    }),
  ];
}
