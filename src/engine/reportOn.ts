import { RULES } from "../rules/RULES.ts";
import { Harness } from "../runtime/Harness.ts";
import type { RunOptions } from "../runtime/RunOptions.ts";
import { applyBaseline, concerns, readBaseline } from "./baseline.ts";
import type { CheckOptions } from "./CheckOptions.ts";
import { leakFindings, leaksOf } from "./leaksOf.ts";
import type { BaselineEntry, Finding, Part, Report } from "./Report.ts";
import { watchInventory, type InventoryResult } from "./watchInventory.ts";

/** Errors first; among those, what would replace an object before what would update one. */
function weight({ severity, rule, action }: Finding): number {
  return severity === "warning" ? 0 : RULES[rule].ofExistingObjects && action !== "update" ? 2 : 1;
}

export interface ReportOptions extends RunOptions, Pick<CheckOptions, "baseline" | "validateOnly" | "inventory"> {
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
  return Harness.run(options, async (harness) => {
    const compare = await watchInventory(options.inventory, harness);
    const parts = await check(harness);
    return buildReport(harness, parts, options, { started, baseline, inventory: await compare() });
  });
}

/** Joins the parts of a run, adds what it leaked, and sets aside what the baseline accepts. */
function buildReport(
  harness: Harness,
  parts: Part[],
  { seed, validateOnly = false, partial, wholeProvider }: ReportOptions,
  { started, baseline, inventory }: { started: number; baseline: BaselineEntry[]; inventory: InventoryResult },
): Report {
  const leaks = leaksOf(harness, parts);
  const all = [
    ...parts.flatMap(({ findings }) => findings),
    ...leakFindings(leaks, harness),
    ...inventory.findings,
  ].sort((a, b) => weight(b) - weight(a));
  const { findings, baselined } = applyBaseline(baseline, all);
  const resources = parts.flatMap((part) => part.resources);
  const checked = new Set([...resources.map(({ type }) => type), ...(wholeProvider ? ["provider"] : [])]);
  for (const { type, missing } of resources) if (missing.length > 0) checked.delete(type);
  const interrupted = harness.limits.stopped === "interrupted";
  const providers = new Map(
    parts.flatMap((part) => part.providers).map((info) => [`${info.role} ${info.name} ${info.localName}`, info]),
  );
  const incomplete = [
    ...resources.flatMap(({ type, release, missing }) =>
      missing.map((reason) => `${type}${release ? ` (from ${release})` : ""}: ${reason}`),
    ),
    ...parts.flatMap((part) => part.incomplete ?? []),
    ...leaks.flatMap(({ resource, object, reason, outOfTime }) =>
      outOfTime ? `${resource}: An object may be left, since ${reason}. Run tfshadow sweep: ${object}` : [],
    ),
    ...inventory.incomplete,
  ];
  return {
    ok: !interrupted && incomplete.length === 0 && findings.every(({ severity }) => severity !== "error"),
    interrupted,
    incomplete,
    seed,
    seconds: Math.round(performance.now() - started) / 1000,
    sequences: parts
      .flatMap((part) => part.sequences ?? part.resources.map((one) => one.sequences))
      .reduce((a, b) => a + b, 0),
    validateOnly,
    twin: parts[0]?.twin ?? "none",
    providers: [...providers.values()],
    findings,
    baselined,
    staleBaseline:
      interrupted || partial
        ? []
        : baseline.filter((entry) => checked.has(entry.resource) && !all.some((finding) => concerns(entry, finding))),
    releaseFindings: parts.flatMap(({ releaseFindings }) => releaseFindings),
    resources,
    leaks,
    inventory: inventory.change,
    notChecked: [...new Set([...parts, inventory].flatMap(({ notChecked = [] }) => notChecked))],
  };
}
