import type { Finding } from "./Report.ts";

/** Findings as the text of an error. */
export function summarize(findings: Finding[]): string {
  const lines = findings.flatMap(({ rule, message, details, output }) => [
    `${rule}: ${message}`,
    ...details.map((detail) => `  ${[detail.path, detail.message].filter(Boolean).join(": ")}`),
    ...(output ? [output.replace(/^/gm, "  | ")] : []),
  ]);
  return lines.join("\n");
}
