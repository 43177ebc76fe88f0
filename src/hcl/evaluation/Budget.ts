import { MAX_DEPTH } from "../../values/Input.ts";
import type { Typed } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";

/** The most characters of a value that a configuration puts together itself, since each step can double it. */
export const MAX_VALUE_LENGTH = 2 ** 24;

/** A step of evaluation, or a member of a value, counts as this many characters. */
const STEP = 16;
const MAX_STEPS = 2 ** 22;
/** What one block of a `dynamic` block costs, besides its expressions. */
export const BLOCK_STEPS = 20;

/** An expression is past a limit or outside the subset. It may be valid, so `try` and conditionals let this through. */
export class CannotEvaluate extends ValueError {}

type Extent = [size: number, depth: number];

const extents = new WeakMap<object, Extent>();

/** Parts that are shared count each time, and are measured once. */
function extentOf(data: unknown): Extent {
  if (typeof data !== "object" || data === null) return [STEP + (typeof data === "string" ? data.length : 0), 0];
  const known = extents.get(data);
  if (known) return known;
  let [size, depth] = [STEP, 0];
  if (!Array.isArray(data)) for (const key in data) size += key.length;
  for (const inner of Object.values(data).map(extentOf)) [size, depth] = [size + inner[0], Math.max(depth, inner[1])];
  extents.set(data, [size, depth + 1]);
  return [size, depth + 1];
}

export function limitLength(length: number): void {
  if (length > MAX_VALUE_LENGTH)
    throw new CannotEvaluate(`a value would be larger than ${MAX_VALUE_LENGTH} characters, which is the limit`);
}

/** The value, unless it is too large or too deep. A type takes two levels for each of its value. */
export function limited(typed: Typed): Typed {
  const [[size, depth], [typeSize, typeDepth]] = [extentOf(typed.$value), extentOf(typed.$type)];
  limitLength(Math.max(size, typeSize / 4));
  if (Math.max(depth, typeDepth / 2) > MAX_DEPTH)
    throw new CannotEvaluate(`a value nests more than ${MAX_DEPTH} levels deep, which is the limit`);
  return typed;
}

/** Bounds the work of reading one module, or of evaluating one input. */
export class Budget {
  #left = MAX_STEPS;

  spend(steps: number): void {
    if ((this.#left -= steps) < 0)
      throw new CannotEvaluate(`evaluation takes more than ${MAX_STEPS} steps, which is the limit`);
  }

  /** Pays for one pass over a value. */
  visit(typed: Typed): Typed {
    this.spend(Math.max(extentOf(typed.$value)[0], extentOf(typed.$type)[0] / 4) / STEP);
    return typed;
  }
}
