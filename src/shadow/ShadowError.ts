import type { Call } from "../provider/Call.ts";
import type { Target } from "../provider/Reply.ts";
import { differences, type Difference } from "../values/differences.ts";
import { equal } from "../values/equal.ts";
import type { Type } from "../values/Type.ts";

/** A place in a call's request or reply where two copies of it differ. */
export interface FieldDifference extends Difference {
  /** The argument, or the part of the reply. */
  field: string;
}

/** A disagreement between the sides. `expected` is the real side's value and `actual` the shadow's. */
export interface ShadowError extends FieldDifference, Target {
  method: string;
  message: string;
}

/** A change that a provider made to an object that was not its own. `expected` is the value before. */
export interface Mutation extends FieldDifference, Target {
  method: string;
  /** Whether it happened while the call ran, or later to something that the provider kept. */
  when: "during" | "later";
}

/** What a shadow error or a mutation says of its call. */
export function placeOfCall({ method, type, address }: Call): Target & { method: string } {
  return { method, type, address };
}

const VALUE_FIELDS = new Set(["config", "prior", "proposed", "planned", "state", "result"]);

/** Compares two requests or replies field by field. `type` is that of the resource's values, if known. */
export function fieldDifferences(expected: object, actual: object, type?: Type): FieldDifference[] {
  if (equal(expected, actual)) return [];
  const [a, b] = [expected, actual] as [Record<string, unknown>, Record<string, unknown>];
  return Object.keys({ ...a, ...b }).flatMap((field) =>
    differences(a[field], b[field], VALUE_FIELDS.has(field) ? type : undefined).map((one) => ({ field, ...one })),
  );
}
