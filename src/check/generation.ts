// How hard a check tries by default. None of this depends on the machine, so that a seed finds the same everywhere.

/** Sequences per type, when `types` of them are checked. */
export function defaultRuns(types: number, validateOnly: boolean): number {
  return validateOnly ? Math.max(3, Math.min(100, Math.floor(3000 / types))) : 200;
}

/** How many generated sequences may be under way before the first of them has been learned from. */
export function windowAt(index: number): number {
  return Math.min(8, 1 + (index >> 1));
}

/** The first sequence runs with fresh processes, and then ever fewer: numbers 4, 16, 64 and so on. */
export function runsFresh(index: number): boolean {
  return index === 0 || (index >= 4 && Number.isInteger(Math.log2(index) / 2));
}

/** The most candidates that one shrink runs, and how many of them may hang. */
export const SHRINK = { attempts: 400, hangs: 6 };
/** The same for a value that is slow because it asks to be, which is only shrunk to be avoided. */
export const SHRINK_COSTLY = { attempts: 40, hangs: 1 };
/** How many later sightings of a finding are shrunk too, so that its other triggers are avoided. */
export const RESHRINKS = 4;
