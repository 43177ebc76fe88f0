import type { ResourceReport } from "../engine/Report.ts";
import { isDataSource } from "../values/Schema.ts";
import { atMost } from "./atMost.ts";
import { indent, printable } from "./formatFinding.ts";

const SHOWN_GAPS = 8;

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number} ${number === 1 ? noun : plural}`;
}

/** Each attribute that missed a transition, with the ones that it missed unless that is all of them. */
function coverageGaps({ coverage }: ResourceReport): string[] {
  return Object.entries(coverage?.attributes ?? {}).flatMap(([path, counts]) => {
    const missed = Object.entries(counts).flatMap(([transition, times]) => (times === 0 ? [transition] : []));
    return missed.length === 0
      ? []
      : missed.length === Object.keys(counts).length
        ? [path]
        : [`${path} (${missed.join(", ")})`];
  });
}

/** What was run for one type, what was turned down, and what was never tried. */
export function formatResource(report: ResourceReport): string {
  const { type, accepted, rejected, sequences, applies, creates, refused, rereads, release } = report;
  const title = `${type}${release ? ` (from ${release})` : ""}`;
  if (report.notReached) return printable(`${title}: not reached`);
  const figures = [
    count(sequences, "sequence"),
    isDataSource(type) ? count(creates, "read") : count(applies, "apply", "applies"),
  ];
  if (accepted + rejected > 0)
    figures.push(
      `${Math.round((100 * accepted) / (accepted + rejected))}% of ${count(accepted + rejected, "config")} valid`,
    );
  if (refused > 0) figures.push(`${refused} refused later`);
  if (rereads > 0) figures.push(count(rereads, "re-read"));
  const gaps = coverageGaps(report);
  const lines = [
    ...report.staleCases.map((reason) => `Stale case ${reason}`),
    ...report.refusals.map(
      ({ message, count: times }) => `Refused ${times}×: ${message.replace(/\s+/g, " ").slice(0, 200)}`,
    ),
    ...(report.masked.length > 0 ? [`Varies by itself, so not compared: ${report.masked.join(", ")}`] : []),
    ...(gaps.length > 0 ? [`Never exercised: ${atMost(gaps, SHOWN_GAPS).join(", ")}`] : []),
    ...report.notes,
  ];
  return printable([`${title}: ${figures.join(", ")}`, ...indent(lines)].join("\n"));
}
