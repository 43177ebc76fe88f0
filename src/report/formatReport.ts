import picocolors from "picocolors";
import { verdictOf, type BaselineEntry, type Finding, type Report } from "../engine/Report.ts";
import { formatFinding, formatUnknownCreates, indent, printable, type TextOptions } from "./formatFinding.ts";
import { count, formatResource } from "./formatResource.ts";

/** With more types than this, each gets one line. */
const DETAILED_TYPES = 50;

export function formatEntry({
  rule,
  resource,
  path,
  cause,
}: Pick<BaselineEntry | Finding, "rule" | "resource" | "path" | "cause">): string {
  return `${rule} ${[resource, path].filter(Boolean).join(".")}${cause ? ` (${cause})` : ""}`;
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [printable([title, ...indent(lines)].join("\n"))] : [];
}

/** What was asked for and has not been checked, if anything. */
export function formatIncomplete({ incomplete }: Report): string[] {
  return section("Incomplete:", incomplete);
}

/** A whole report as text. The errors come last, just above the verdict, where a terminal leaves them in view. */
export function formatReport(report: Report, options: TextOptions = {}): string {
  const { bold, green, red } = picocolors.createColors(options.color ?? false);
  const { findings, resources } = report;
  const [errors, warnings] = [
    findings.filter(({ severity }) => severity === "error"),
    findings.filter(({ severity }) => severity !== "error"),
  ];
  const types = resources.map((resource) => formatResource(resource));
  const { sequences } = report;
  const verdict = (report.ok ? green : red)(verdictOf(report));
  return [
    (types.length > DETAILED_TYPES ? types.map((text) => text.split("\n", 1)[0]) : types).join("\n"),
    ...section("Not checked:", report.notChecked),
    ...section(
      "Faults of the released side, which do not count against the candidate:",
      report.releaseFindings
        .filter(({ severity, unknownCreates }) => severity === "error" || unknownCreates)
        .map((finding) => formatFinding({ ...finding, output: undefined })),
    ),
    ...section(
      "Accepted in the baseline:",
      report.baselined.flatMap((finding) => [
        `${formatEntry(finding)}: ${finding.reason}`,
        ...indent(formatUnknownCreates(finding)),
      ]),
    ),
    ...section("Stale in the baseline, since nothing matched:", report.staleBaseline.map(formatEntry)),
    ...[...warnings, ...errors].map((finding) => formatFinding(finding, options)),
    ...formatIncomplete(report),
    `${bold(verdict)}: ${count(errors.length, "error")} and ${count(warnings.length, "warning")} in ${count(sequences, "sequence")} ` +
      `(${report.seconds.toFixed(1)} s, seed ${report.seed})`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
