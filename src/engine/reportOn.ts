import { RULES } from "../rules/RULES.ts";
import { Harness, type Leak } from "../runtime/Harness.ts";
import type { RunOptions } from "../runtime/RunOptions.ts";
import { groupBy } from "../values/groupBy.ts";
import { accepts, readBaseline } from "./baseline.ts";
import type { CheckOptions } from "./CheckOptions.ts";
import { plainFinding, type BaselineEntry, type Finding, type Part, type Report } from "./Report.ts";

/** Errors first; among those, what would replace an object before what would update one. */
function weight({ severity, rule, action }: Finding): number {
  return severity === "warning" ? 0 : RULES[rule].ofExistingObjects && action !== "update" ? 2 : 1;
}

function leakFindings(leaks: Leak[]): Finding[] {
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
function leaksOf(harness: Harness, parts: Part[]): Leak[] {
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

export interface ReportOptions extends RunOptions, Pick<CheckOptions, "baseline" | "validateOnly"> {
  seed: number;
  /** It shows too little of its types, as given cases and stacks do, to call their entries in the baseline stale. */
  partial?: boolean;
  /** What belongs to no type has been checked too. */
  wholeProvider?: boolean;
}

/** Runs a check in a harness, and makes a report of the parts that it gives. */
export async function reportOn(options: ReportOptions, check: (harness: Harness) => Promise<Part[]>): Promise<Report> {
  const started = performance.now();
  const baseline = await readBaseline(options.baseline);
  return Harness.run(options, async (harness) =>
    buildReport(harness, await check(harness), options, { started, baseline }),
  );
}

/** Joins the parts of a run, adds what it leaked, and sets aside what the baseline accepts. */
function buildReport(
  harness: Harness,
  parts: Part[],
  { seed, validateOnly = false, partial, wholeProvider }: ReportOptions,
  { started, baseline }: { started: number; baseline: BaselineEntry[] },
): Report {
  const leaks = leaksOf(harness, parts);
  const all = [...parts.flatMap(({ findings }) => findings), ...leakFindings(leaks)].sort(
    (a, b) => weight(b) - weight(a),
  );
  const entryFor = (finding: Finding): BaselineEntry | undefined => baseline.find((entry) => accepts(entry, finding));
  const findings = all.filter((finding) => !entryFor(finding));
  const resources = parts.flatMap((part) => part.resources);
  const checked = new Set([...resources.map(({ type }) => type), ...(wholeProvider ? ["provider"] : [])]);
  const interrupted = harness.limits.stopped === "interrupted";
  const providers = new Map(
    parts.flatMap((part) => part.providers).map((info) => [`${info.role} ${info.name} ${info.localName}`, info]),
  );
  return {
    ok: !interrupted && findings.every(({ severity }) => severity !== "error"),
    interrupted,
    seed,
    seconds: Math.round(performance.now() - started) / 1000,
    sequences: parts
      .flatMap((part) => part.sequences ?? part.resources.map((one) => one.sequences))
      .reduce((a, b) => a + b, 0),
    validateOnly,
    twin: parts[0]?.twin ?? "none",
    providers: [...providers.values()],
    findings,
    baselined: all.flatMap((finding) => (entryFor(finding) ? [{ ...finding, reason: entryFor(finding)!.reason }] : [])),
    staleBaseline:
      interrupted || partial
        ? []
        : baseline.filter((entry) => checked.has(entry.resource) && !all.some((finding) => accepts(entry, finding))),
    releaseFindings: parts.flatMap(({ releaseFindings }) => releaseFindings),
    resources,
    leaks,
    notChecked: [...new Set(parts.flatMap(({ notChecked }) => notChecked))],
  };
}
