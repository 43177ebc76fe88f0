import picocolors from "picocolors";
import { prefixesIn } from "../config/unique.ts";
import type { Detail, Finding } from "../engine/Report.ts";
import { RULES } from "../rules/RULES.ts";
import { atMost } from "./atMost.ts";
import { formatCase } from "./formatCase.ts";

/** Of the creates that a warning lists, the rest are given by their prefixes. */
const SHOWN_CREATES = 2;

export interface TextOptions {
  /** Default false. */
  color?: boolean;
  /** Gives the command that finds this again. */
  rerun?: (finding: Finding) => string;
}

const SHOWN_DETAILS = 6;
const SHOWN_OUTPUT_LINES = 14;
const SHOWN_PATHS = 12;

/** Text from a provider must not move the cursor or, in a CI log, pass for a command of the runner. */
export function printable(text: string): string {
  return text
    .replace(/[^\P{Cc}\n\t]/gu, (sign) => `\\x${sign.charCodeAt(0).toString(16).padStart(2, "0")}`)
    .replace(/^(\s*):(?=:)/gm, "$1\\:");
}

export function indent(lines: string[], by = "  "): string[] {
  return lines.flatMap((line) => line.split("\n")).map((line) => (line ? by + line : line));
}

function formatDetail({ path, message, expected, actual }: Detail, [left, right]: [string, string]): string {
  const width = Math.max(left.length, right.length) + 2;
  const values =
    expected === undefined ? [] : [`${left}:`.padEnd(width) + expected, `${right}:`.padEnd(width) + actual];
  return [[path, message].filter(Boolean).join(": "), ...indent(values)].join("\n");
}

export function formatUnknownCreates({ unknownCreates = [], severity }: Finding): string[] {
  if (severity === "warning" && unknownCreates.length > 0) {
    const [first, rest] = [unknownCreates.slice(0, SHOWN_CREATES), unknownCreates.slice(SHOWN_CREATES)];
    const more = `and ${rest.length} more: ${[...new Set(rest.flatMap(prefixesIn))].join(" ") || "see the JSON report"}`;
    return ["These may have left objects:", ...indent(rest.length > 0 ? [...first, more] : first)];
  }
  return unknownCreates.length > 0
    ? ["These creates gave no answer, and may have left objects:", ...indent(unknownCreates)]
    : [];
}

/** What broke, the smallest steps, the values that differ and how to see it again. A warning gets less room. */
export function formatFinding(finding: Finding, { color = false, rerun }: TextOptions = {}): string {
  const { bold, dim, red, yellow } = picocolors.createColors(color);
  const { rule, severity, resource, path, paths, flaky, details, output, release } = finding;
  const brief = severity === "warning" && !flaky;
  const place = bold([resource, brief ? "" : path].filter(Boolean).join("."));
  const heading = `${(severity === "error" ? red : yellow)(`${severity} ${rule}`)}  ${place}${release ? dim(`  (from ${release})`) : ""}`;
  const body = [finding.message];
  if (flaky) body.push(`Flaky: it showed in ${flaky.failed} of ${flaky.runs} runs.`);
  if (brief && paths.length > 0) body.push(`In: ${atMost(paths, SHOWN_PATHS).join(", ")}`);
  const { nodes, steps } = formatCase(finding);
  body.push(...(nodes ? [nodes] : []), ...steps.map((step, index) => `${index + 1}. ${step}`));
  const shown = details.map((detail) => formatDetail(detail, finding.sides ?? ["expected", "actual"]));
  body.push(...(brief ? shown.slice(0, 1) : atMost(shown, RULES[rule].listsObjects ? Infinity : SHOWN_DETAILS)));
  if (output) body.push(...indent(atMost(output.split("\n"), brief ? 2 : SHOWN_OUTPUT_LINES), "| "));
  body.push(...formatUnknownCreates(finding));
  const again = !brief && (finding.case || finding.stack) && rerun ? [dim(`Rerun: ${rerun(finding)}`)] : [];
  return [heading, ...indent([...body.map(printable), ...again])].join("\n");
}
