import { accepts } from "./baseline.ts";
import type { Harness } from "./Harness.ts";
import type { Part } from "./Part.ts";
import { plainFinding, type BaselineEntry, type Finding, type Leak, type Report } from "./Report.ts";

/** Errors first; among those, what would replace an object before what would update one. */
function weight({ severity, rule, action }: Finding): number {
  return severity === "warning" ? 0 : rule === "upgrade-diff" && action !== "update" ? 2 : 1;
}

function leakFindings(leaks: Leak[]): Finding[] {
  return [...new Set(leaks.map(({ resource }) => resource))].map((type) => {
    const own = leaks.filter(({ resource }) => resource === type);
    const details = own.map(({ object }) => ({ path: "", message: object }));
    return plainFinding("leak", type, "Objects could not be destroyed", {
      details,
      output: own[0]?.reason,
      occurrences: own.length,
    });
  });
}

/** The leaks, with each create that never answered and that nothing lists yet, unless a crash or hang can take it. */
function leaksOf(harness: Harness, parts: Part[]): Leak[] {
  const findings = parts.flatMap((part) => [...part.findings, ...part.releaseFindings]);
  const listed = new Set(findings.flatMap(({ unknownCreates }) => unknownCreates ?? []));
  const notes = parts.flatMap(({ resources }) => resources.flatMap((resource) => resource.notes));
  const orphans = harness.unknownCreates.filter(({ resource, object }) => {
    if (listed.has(object) || notes.some((note) => note.endsWith(object))) return false;
    const cause = findings.find((one) => one.resource === resource && (one.rule === "crash" || one.rule === "timeout"));
    if (cause) cause.unknownCreates = [...(cause.unknownCreates ?? []), object];
    return !cause;
  });
  return [...harness.leaks, ...orphans];
}

export interface Run {
  seed: number;
  /** When the run began, by `performance.now`. */
  started: number;
  baseline?: BaselineEntry[];
  validateOnly?: boolean;
  /** Entries for these resources are stale if nothing matches them, besides those for the types that were checked. */
  alsoChecked?: string[];
}

/** Joins the parts of a run, adds what it leaked, and sets aside what the baseline accepts. */
export function buildReport(
  harness: Harness,
  parts: Part[],
  { seed, started, baseline = [], validateOnly = false, alsoChecked = [] }: Run,
): Report {
  const leaks = leaksOf(harness, parts);
  const all = [...parts.flatMap(({ findings }) => findings), ...leakFindings(leaks)].sort(
    (a, b) => weight(b) - weight(a),
  );
  const entryFor = (finding: Finding): BaselineEntry | undefined => baseline.find((entry) => accepts(entry, finding));
  const findings = all.filter((finding) => !entryFor(finding));
  const resources = parts.flatMap((part) => part.resources);
  const checked = new Set([...resources.map(({ type }) => type), ...alsoChecked]);
  const interrupted = harness.limits.stopped === "interrupted";
  const providers = new Map(parts.flatMap((part) => part.providers).map((info) => [`${info.role} ${info.name}`, info]));
  return {
    ok: !interrupted && findings.every(({ severity }) => severity !== "error"),
    interrupted,
    seed,
    seconds: Math.round(performance.now() - started) / 1000,
    validateOnly,
    twin: parts[0]?.twin ?? "none",
    providers: [...providers.values()],
    findings,
    baselined: all.flatMap((finding) => (entryFor(finding) ? [{ ...finding, reason: entryFor(finding)!.reason }] : [])),
    staleBaseline: interrupted
      ? []
      : baseline.filter((entry) => checked.has(entry.resource) && !all.some((finding) => accepts(entry, finding))),
    releaseFindings: parts.flatMap(({ releaseFindings }) => releaseFindings),
    resources,
    leaks,
    notChecked: [...new Set(parts.flatMap(({ notChecked }) => notChecked))],
  };
}
