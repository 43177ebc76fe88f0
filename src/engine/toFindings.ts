import type { Case } from "../config/Case.ts";
import { toStoredCase, type StoredCase } from "../config/storedCase.ts";
import { standingAlone } from "../config/withParents.ts";
import { cached } from "../values/cached.ts";
import { groupBy } from "../values/groupBy.ts";
import type { CaseLoop } from "./CaseLoop.ts";
import { keysOf } from "./fingerprints.ts";
import type { Finding, Part } from "./Report.ts";
import { findingOf } from "./RunResult.ts";
import type { Testbed } from "./Testbed.ts";
import { withoutSecrets } from "./withoutSecrets.ts";

/**
 * The findings of loops as a report has them, each fault once, with a case that can be run by itself. In a gate, those
 * of the release are apart.
 */
export function toFindings(
  testbed: Testbed,
  sightings: CaseLoop["sightings"],
  providers: Case["providers"] = {},
): Pick<Part, "findings" | "releaseFindings"> {
  const lists = { findings: [] as Finding[], releaseFindings: [] as Finding[] };
  const cases = new Map<Case, Map<boolean, ReturnType<typeof store>>>();
  function store(own: Case, atEnd: boolean): { stored: StoredCase; shift: number } {
    const { sequence, shift } = standingAlone(
      testbed.driver.isDoubtful?.(own) ? { ...own, generated: true } : own,
      testbed.fixture?.configuration ?? {},
      atEnd,
    );
    const all = { ...providers, ...sequence.providers };
    return {
      stored: toStoredCase(
        withoutSecrets(testbed, Object.keys(all).length > 0 ? { ...sequence, providers: all } : sequence),
      ),
      shift,
    };
  }
  for (const same of groupBy(sightings, (one) => keysOf({ ...one, paths: [one.path] })[0]).values()) {
    const sighting = same[0] as (typeof same)[number];
    // Many findings of a large stack may have one case.
    const atEnd = sighting.step === sighting.case.steps.length;
    const { stored, shift } = cached(
      cached(cases, sighting.case, () => new Map()),
      atEnd,
      () => store(sighting.case, atEnd),
    );
    const unknownCreates = same.flatMap((one) => one.unknownCreates ?? []);
    lists[sighting.side === "release" ? "releaseFindings" : "findings"].push({
      ...findingOf(sighting),
      paths: [...new Set(same.flatMap(({ paths }) => paths))],
      address: stored.format === 2 ? sighting.address : undefined,
      case: stored,
      step: sighting.step + shift,
      occurrences: same.reduce((sum, { occurrences }) => sum + occurrences, 0),
      unknownCreates: unknownCreates.length > 0 ? unknownCreates : undefined,
    });
  }
  return lists;
}
