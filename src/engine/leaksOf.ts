import { RULES } from "../rules/RULES.ts";
import type { Harness, Leak } from "../runtime/Harness.ts";
import { groupBy } from "../values/groupBy.ts";
import { plainFinding, type Finding, type Part } from "./Report.ts";

export function leakFindings(leaks: Leak[]): Finding[] {
  return [...groupBy(leaks, ({ resource }) => resource)].map(([type, own]) => {
    const details = own.map(({ object }) => ({ path: "", message: object }));
    return plainFinding("leak", type, "Objects could not be destroyed", {
      details,
      output: own[0]?.reason,
      occurrences: own.length,
    });
  });
}

/** The leaks, with each create that never answered and that nothing lists yet, unless a crash or hang can take it. */
export function leaksOf(harness: Harness, parts: Part[]): Leak[] {
  const findings = parts.flatMap((part) => [...part.findings, ...part.releaseFindings]);
  const listed = new Set(findings.flatMap(({ unknownCreates }) => unknownCreates ?? []));
  const notes = parts.flatMap(({ resources }) => resources.flatMap((resource) => resource.notes));
  const orphans = harness.unknownCreates.filter(({ resource, object }) => {
    if (listed.has(object) || notes.some((note) => note.endsWith(object))) return false;
    const cause = findings.find(
      (one) => one.resource === resource && RULES[one.rule].losesCreates && one.severity === "error",
    );
    if (cause) cause.unknownCreates = [...(cause.unknownCreates ?? []), object];
    return !cause;
  });
  return [...harness.leaks, ...orphans];
}
