import { equal } from "../values/equal.ts";
import type { Input, InputObject } from "../values/Input.ts";
import { distinct } from "./Facts.ts";
import { identifies, innerLeaves, innerPart, structureOf, withInner } from "./inside.ts";
import { isViable } from "./leafValues.ts";
import { learnValue } from "./learnValue.ts";
import { narrow, quotes, type LocatedDiagnostic } from "./locateDiagnostic.ts";
import { otherValue, put } from "./ordinaryValue.ts";
import { getAt, setAt, startsWith, type ConfigPlace, type Filled } from "./places.ts";

const MISSING = /required|missing|must be (set|specified)/i;
const UNWANTED = /forbidden|unknown field|not (allowed|declared|permitted)/i;

/** The place in a structure that a path means. The path may start further out, with the attribute itself. */
function placeIn(structure: Input, path: ConfigPlace): ConfigPlace {
  const tails = path.map((_, index) => path.slice(index));
  return tails.find((tail) => getAt(structure, tail.slice(0, 1)) !== undefined) ?? path;
}

/** The value with the objects that lead to a place. */
function leadingTo(outer: Filled, place: ConfigPlace, inner: Input): Input {
  const structure = structureOf(outer.value) as Input;
  const depth = place.findIndex((_, index) => getAt(structure, place.slice(0, index + 1)) === undefined);
  const wrap = (value: Input, key: string | number): Input => setAt(typeof key === "number" ? [] : {}, [key], value);
  const wrapped = place.slice(depth + 1).reduceRight(wrap, inner);
  return withInner(outer.part, outer.value, depth < 0 ? place : place.slice(0, depth + 1), depth < 0 ? inner : wrapped);
}

function amended(outer: Filled, { text, inner }: LocatedDiagnostic, validator: boolean): Input | undefined {
  const { part, value } = outer;
  const structure = structureOf(value) as Input;
  const at = inner ? placeIn(structure, inner) : [];
  if (inner && getAt(structure, at) === undefined) {
    if (!MISSING.test(text)) return undefined;
    const missing = innerPart(part, at, "");
    learnValue(missing, text, null, false);
    const filling = otherValue(missing, undefined);
    return filling === undefined ? undefined : leadingTo(outer, at, filling);
  }
  const all = innerLeaves(part, value).filter((one) => startsWith(one.place, at));
  if (inner && UNWANTED.test(text)) return all.some(identifies) ? undefined : withInner(part, value, at, undefined);
  const below = all.filter((one) => !identifies(one));
  const quoted = (one: Filled): boolean => quotes(text, one.value);
  const [culprit, ...others] = inner ? narrow(below, quoted) : below.filter(quoted);
  if (!culprit || others.some((one) => !equal(one.value, culprit.value))) return undefined;
  culprit.part.facts.failed.add(culprit.value);
  learnValue(culprit.part, text, culprit.value, validator);
  return withInner(part, value, culprit.place, otherValue(culprit.part, culprit.value));
}

/** Meets a diagnostic about something inside a JSON document or a dynamic value. */
export function amendInside(config: InputObject, diagnostic: LocatedDiagnostic, validator: boolean): InputObject {
  const [outer, ...others] = diagnostic.suspects;
  if (!outer || others.length > 0 || outer.part.isPinned) return config;
  const { part, place } = outer;
  // An earlier fault of the same diagnostic may have changed it.
  const current = getAt(config, place) ?? null;
  if (structureOf(current) === undefined || part.facts.applied.has(outer.value)) return config;
  const value = amended({ ...outer, value: current }, diagnostic, validator);
  if (value === undefined || equal(value, current) || !isViable(part, value)) return config;
  part.facts.failed.add(current);
  Object.assign(part.facts, { suggested: distinct([value, ...part.facts.suggested]).slice(0, 4), derived: {} });
  return put(config, part, place, value);
}
