import { nestedAt, type Block } from "../values/Schema.ts";

// How hard a check tries by default. None of this depends on the machine, so that a seed finds the same everywhere.

const MAX_RUNS = 200;
/** A check of up to this many types is a close look, and one of more is a survey. */
const FEW_TYPES = 3;

/** How many attributes and blocks a config can set, counted until there are plenty. */
function settable(block: Block): number {
  let count = 0;
  for (const name in block.type[1]) {
    const [attribute, nested] = [block.attributes[name], nestedAt(block, name)];
    if (count > MAX_RUNS || (attribute && !attribute.required && !attribute.optional)) continue;
    count += 1 + (nested ? settable(nested.block) : 0);
  }
  return count;
}

/**
 * Sequences for a type with the schema `block`, when `types` of them are checked. A survey gives each attribute enough
 * for its transitions, unknown values and likeliest edges.
 */
export function defaultRuns(types: number, validateOnly: boolean, block?: Block): number {
  if (validateOnly) return Math.max(3, Math.min(100, Math.floor(3000 / types)));
  if (!block) return MAX_RUNS;
  return Math.min(MAX_RUNS, types > FEW_TYPES ? Math.max(28, 16 + 6 * settable(block)) : 40 + 20 * settable(block));
}

/** How many generated sequences may be under way before the first of them has been learned from. */
export function windowAt(index: number): number {
  return Math.min(8, 1 + (index >> 1));
}

/** The first sequence runs with fresh processes, and then ever fewer: numbers 4, 32, 256 and so on. */
export function runsFresh(index: number): boolean {
  return index === 0 || (index >= 4 && Number.isInteger(Math.log2(index / 4) / 3));
}

/** The most candidates that one shrink runs, and how many of them may hang. */
export const SHRINK = { attempts: 400, hangs: 2 };
/** The same where the fault is a hang. */
export const SHRINK_HANG = { attempts: 400, hangs: 6 };
/** How many later sightings of a finding are shrunk too, so that its other triggers are avoided. */
export const RESHRINKS = 6;
