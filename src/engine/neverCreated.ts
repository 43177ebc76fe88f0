import type { Obstacles } from "../generate/seeds/typeSource.ts";
import { isDataSource } from "../values/Schema.ts";
import { plainFinding, type Finding, type ResourceReport } from "./Report.ts";
import type { Testbed } from "./Testbed.ts";

export const REMEDY = "Give it a config that works, or leave it out of the types to check.";
const WAYS_OUT =
  "Use --disposable if the backend is a throwaway, give it a parent of its own with --parent or --fixture, or leave the type out.";
const SHOWN_PARENTS = 3;

/** The flags that may let a type be created, as sentences. */
function unlocking({ lacking = [], doubt, hasSent }: Partial<Obstacles>): string {
  const flags = lacking.slice(0, SHOWN_PARENTS).map((type) => `--parent ${type}`);
  const parents = flags.length > 0 ? ` It may need a parent that you have not allowed: add ${flags.join(" ")}.` : "";
  return parents + (doubt && hasSent ? ` --disposable would also try a config that was held back. ${doubt}.` : "");
}

/** The finding for a loop that made no object, unless the report has the reason already. An error leaves it missing. */
export function neverCreated(
  report: ResourceReport,
  { options }: Testbed,
  advice: string,
  obstacles: Partial<Obstacles> = {},
): Finding[] {
  const { type, accepted, creates, coverage, refusals, missing } = report;
  if (obstacles.doubt && !obstacles.hasSent) {
    Object.assign(report, { refused: 0, refusals: [], coverage: undefined });
    missing.push(`Skipped. ${obstacles.doubt}.${unlocking(obstacles)} ${WAYS_OUT}`);
    return [];
  }
  if ((options.validateOnly ? accepted : creates) > 0 || missing.length > 0) return [];
  const what =
    accepted === 0 ? "No valid config was found" : isDataSource(type) ? "No read succeeded" : "No create succeeded";
  const flags = options.validateOnly ? "" : unlocking(obstacles);
  const message = `${what}, so nothing has been checked.${flags} ${coverage?.rejection ? `Try: ${coverage.rejection.override}` : advice}`;
  // A data source often reads what only its user can make exist.
  const severity = isDataSource(type) && accepted > 0 ? "warning" : "error";
  if (severity === "error") missing.push(`${what}.${flags} ${REMEDY}`);
  return [
    plainFinding("never-created", type, message, {
      severity,
      output: refusals[0]?.message ?? coverage?.rejection?.message,
    }),
  ];
}
