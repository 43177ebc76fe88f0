import type { Harness } from "../runtime/Harness.ts";
import { checkLive } from "./checkLive.ts";
import type { CheckOptions } from "./CheckOptions.ts";
import { divideCheck, type Division, type Share } from "./divideCheck.ts";
import { portionOf, type Portion } from "./Portion.ts";
import { prepare, type Prepared } from "./prepare.ts";
import type { Part, Report } from "./Report.ts";
import { reportOn } from "./reportOn.ts";

/**
 * Generates sequences for a provider, runs them through it and its twin, and shrinks what goes wrong. Findings are in
 * the report; this rejects, with a `UsageError`, only if the check could not be made.
 *
 * @example
 * const report = await checkProvider({ provider: plugin("./terraform-provider-example") });
 * console.log(formatReport(report));
 */
export async function checkProvider(options: CheckOptions): Promise<Report> {
  return checkPrepared(await prepare(options));
}

/** Makes a check, or `only` the part of one that concerns some types. */
export function checkPrepared(prepared: Prepared, only?: { division: Division; types: string[] }): Promise<Report> {
  const { options } = prepared;
  // What belongs to no type goes with the first type of each side.
  const isFirst = ({ types: [first = ""] }: Share): boolean => only?.types.includes(first) ?? true;
  const wholeProvider =
    prepared.wholeProvider && (only?.division.shares.every((one) => one.isNew || isFirst(one)) ?? true);
  return reportOn({ ...options, wholeProvider, partial: options.cases !== undefined }, async (harness) => {
    const division = only?.division ?? (await divideCheck(harness, prepared));
    const parts: Part[] = [];
    for (const share of division.shares) {
      const types = share.types.filter((type) => only?.types.includes(type) ?? true);
      const own = { ...prepared, wholeProvider: prepared.wholeProvider && isFirst(share) };
      if (types.length > 0) parts.push(await checkShare(harness, portionOf(own, division, share, types), share));
    }
    const { incomplete, notChecked } = division;
    return [
      ...parts,
      { twin: "none", providers: [], findings: [], releaseFindings: [], resources: [], incomplete, notChecked },
    ];
  });
}

async function checkShare(harness: Harness, portion: Portion, { source, file, isNew }: Share): Promise<Part> {
  const part =
    source.kind === "recording"
      ? await (await import("./recordings/checkRecording.ts")).checkRecording(harness, portion, source.name, file!)
      : await checkLive(harness, portion, source);
  for (const one of portion.candidate ? [...part.findings, ...part.releaseFindings, ...part.resources] : [])
    one.release = source.name;
  if (!isNew) return part;
  for (const { notes } of part.resources) notes.unshift("No release has it, so the candidate was checked by itself.");
  return { ...part, notChecked: [] };
}
