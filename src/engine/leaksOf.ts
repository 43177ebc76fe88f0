import { saysNoState } from "../driver/errorWords.ts";
import { RULES } from "../rules/RULES.ts";
import type { Harness, Leak } from "../runtime/Harness.ts";
import { groupBy } from "../values/groupBy.ts";
import { plainFinding, type Finding, type Part } from "./Report.ts";

function findingsOf(leaks: Leak[]): Finding[] {
  return [...groupBy(leaks, ({ resource }) => resource)].map(([type, own]) => {
    const details = own.map(({ object }) => ({ path: "", message: object }));
    return plainFinding("leak", type, "Objects could not be destroyed", {
      details,
      output: own[0]?.reason,
      occurrences: own.length,
    });
  });
}

/** A backend may well refuse a config with a server error, so these are one warning for each type. */
function warningsOf(creates: Leak[]): Finding[] {
  return [...groupBy(creates, ({ resource }) => resource)].map(([type, own]) =>
    plainFinding("leak", type, "Creates ended with a server error, and could not be shown to have made nothing", {
      severity: "warning",
      cause: "server error",
      unknownCreates: [...new Set(own.map(({ object }) => object))],
      output: own[0]?.reason,
      occurrences: own.length,
    }),
  );
}

/** For each type, less what a release has left. */
export function leakFindings(leaks: Leak[], { failedCreates }: Harness): Finding[] {
  const isOwn = ({ ofRelease, outOfTime }: Leak): boolean => !ofRelease && !outOfTime;
  return [...findingsOf(leaks.filter(isOwn)), ...warningsOf(failedCreates.filter(isOwn))];
}

/**
 * The leaks, with each create that never answered unless a finding can take it. Each of those is listed once, so this
 * also amends the findings of the parts, and adds a release's leaks to that release's findings.
 */
export function leaksOf(harness: Harness, parts: Part[]): Leak[] {
  const unlisted = new Map(harness.unknownCreates.map((leak) => [`${leak.resource} ${leak.object}`, leak]));
  const strike = (isListed: (object: string) => boolean): boolean => {
    const [key] = [...unlisted].find(([, { object }]) => isListed(object)) ?? [];
    return key !== undefined && unlisted.delete(key);
  };
  const [own, ofReleases] = [parts.flatMap((part) => part.findings), parts.flatMap((part) => part.releaseFindings)];
  for (const finding of [...own, ...ofReleases]) {
    // A finding also gathers those of its reruns, which may have come of another fault.
    const gathered = RULES[finding.rule].losesCreates ? finding.unknownCreates : [];
    const kept = gathered?.filter((listed) => strike((object) => object === listed));
    finding.unknownCreates = kept?.length ? kept : undefined;
  }
  for (const { notes } of parts.flatMap((part) => part.resources))
    for (const note of notes) strike((object) => note.endsWith(object));
  const orphans = [...unlisted.values()].filter(({ resource, object, ofRelease, outOfTime }) => {
    if (outOfTime) return true;
    const cause = (ofRelease ? ofReleases : own).find(
      (one) =>
        one.resource === resource &&
        (RULES[one.rule].losesCreates || saysNoState(one.output ?? "")) &&
        one.severity === "error",
    );
    if (cause) cause.unknownCreates = [...(cause.unknownCreates ?? []), object];
    return !cause;
  });
  // Each run of a case with a literal name fails on the same object.
  const distinct = groupBy([...harness.leaks, ...orphans], ({ resource, object }) => `${resource} ${object}`);
  const leaks = [...distinct.values()].map((same) => same.find(({ ofRelease }) => !ofRelease) ?? (same[0] as Leak));
  parts
    .at(-1)
    ?.releaseFindings.push(
      ...findingsOf(leaks.filter(({ ofRelease, outOfTime }) => ofRelease && !outOfTime)),
      ...warningsOf(harness.failedCreates.filter(({ ofRelease }) => ofRelease)),
    );
  return leaks;
}
