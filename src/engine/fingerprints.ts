import type { Finding } from "./Report.ts";
import type { Sighting } from "./RunResult.ts";

/** What a fault is known by, wherever two have to be told apart. */
export interface Fingerprint {
  rule: string;
  resource: string;
  /** Empty if the fault is not in one attribute. */
  path?: string;
  cause?: string;
}

/** A finding has one for each attribute at fault. */
export function fingerprintsOf({ rule, resource, cause, paths }: Finding): Fingerprint[] {
  return (paths.length > 0 ? paths : [""]).map((path) => ({ rule, resource, path, cause }));
}

/** True if a fingerprint has all that a pattern, such as a baseline's entry, says. */
export function matches(pattern: Fingerprint, { rule, resource, path, cause }: Fingerprint): boolean {
  return (
    pattern.rule === rule &&
    pattern.resource === resource &&
    (pattern.path ?? path) === path &&
    (!pattern.cause || pattern.cause === cause)
  );
}

/** The fingerprints of a sighting as keys, in the order of its paths. Warnings of one rule are one, whatever their paths. */
export function keysOf(sighting: Sighting): string[] {
  const { severity, site, side } = sighting;
  const all = fingerprintsOf({ ...sighting, resource: site, paths: severity === "warning" ? [] : sighting.paths });
  return all.map(({ rule, resource, cause, path }) => [rule, severity, resource, side, cause, path].join(" "));
}
