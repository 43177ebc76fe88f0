import { UNIQUE } from "../config/unique.ts";
import { cached } from "../values/cached.ts";
import { equal } from "../values/equal.ts";
import { isInputObject, type Input } from "../values/Input.ts";
import { isNumber } from "../values/Value.ts";
import { isNamingKey, parseDocument, printDocument } from "./documents.ts";
import { entriesOf, getAt, setAt, type ConfigPlace, type Filled } from "./places.ts";
import { isPortName } from "./roleOf.ts";
import { SchemaPart } from "./SchemaPart.ts";

// Values with a structure that the schema does not give: JSON documents and dynamic values. Each primitive in one gets
// a part of its own, so that roles, safety and learning work there as they do anywhere.

/** Besides names and IDs, these say which object a document is, or what sort. */
const SORTING_KEY = /^(\$.*|kind|type|(api_?)?(version|group)|namespace|scope|plural|singular)$/i;
const MAX_LEAVES = 100;

const standIns = new WeakMap<SchemaPart, Map<string, SchemaPart>>();

/** The object or array that a leaf's value is or holds, if any. */
export function structureOf(value: Input | undefined): Input | undefined {
  return Array.isArray(value) || isInputObject(value) ? value : parseDocument(value ?? null);
}

/** The part for a primitive like `like` at a place inside the values of `outer`. */
export function innerPart(outer: SchemaPart, place: ConfigPlace, like: Input): SchemaPart {
  const kind = isNumber(like) ? "number" : typeof like === "boolean" ? "bool" : "string";
  const names = place.filter((key) => typeof key === "string");
  const parts = cached(standIns, outer, () => new Map());
  return cached(parts, JSON.stringify([kind, names]), () => {
    const name = names.at(-1) ?? outer.name;
    const context = { ...outer.context, name: undefined, documented: undefined };
    return new SchemaPart(["object", { [name]: kind }], context).member(name) as SchemaPart;
  });
}

/** The primitives and references inside a value, with places that start at the value. */
export function innerLeaves(outer: SchemaPart, value: Input): Filled[] {
  const walk = (one: Input, place: ConfigPlace): Filled[] =>
    Array.isArray(one) || isInputObject(one)
      ? entriesOf(one).flatMap(([key, member]) => walk(member, [...place, key]))
      : [{ part: innerPart(outer, place, one), place, value: one }];
  const structure = structureOf(value);
  return structure === undefined ? [] : walk(structure, []);
}

/** True for what says which object a document is, or which object or port it refers to. */
export function identifies({ part, value }: Filled): boolean {
  const isReference = typeof value === "object" && value !== null && !isNumber(value);
  return isReference || isNamingKey(part.name) || SORTING_KEY.test(part.name) || isPortName(part.snakeName);
}

/** The value with something else at a place inside it, or with nothing. The same key follows wherever it is equal. */
export function withInner(outer: SchemaPart, value: Input, place: ConfigPlace, inner: Input | undefined): Input {
  const structure = structureOf(value) as Input;
  const [old, key] = [getAt(structure, place), place.at(-1)];
  const twins = innerLeaves(outer, value).filter(
    (one) => typeof key === "string" && one.place.at(-1) === key && typeof old === "string" && one.value === old,
  );
  const places = twins.length > 0 && inner !== undefined ? twins.map((one) => one.place) : [place];
  const edited = places.reduce((result: Input, one) => setAt(result, one, inner), structure);
  return typeof value === "string" ? printDocument(edited) : edited;
}

/** The value with one primitive changed, for each that `valuesOf` gives. Every primitive has a turn before any has two. */
export function innerVersions(outer: SchemaPart, value: Input, valuesOf: (part: SchemaPart) => Input[]): Input[] {
  const leaves = innerLeaves(outer, value).filter((one) => one.value !== null && !identifies(one));
  const lists = leaves.slice(0, MAX_LEAVES).map(({ part, place, value: old }) => {
    const isGiven = outer.facts.examples.some((one) => equal(one, value)) && !String(old).includes(UNIQUE);
    if (isGiven && part.facts.examples.length === 0) Object.assign(part.facts, { examples: [old], derived: {} });
    const others = valuesOf(part).filter((one) => !equal(one, old) && !part.facts.failed.has(one));
    return others.slice(0, 3).map((one) => withInner(outer, value, place, one));
  });
  return [0, 1, 2].flatMap((turn) => lists.flatMap((list) => list.slice(turn, turn + 1)));
}

/** True if the value is the same object as an example's, and all else in it is the example's too or passes `isSafe`. */
export function isVersionOfExample(
  outer: SchemaPart,
  value: Input,
  isSafe: (part: SchemaPart, leaf: Input) => boolean,
): boolean {
  const structure = outer.facts.examples.length > 0 ? structureOf(value) : undefined;
  if (structure === undefined) return false;
  return outer.facts.examples.some((example) => {
    const given = structureOf(example);
    if (given === undefined) return false;
    const isKept = (one: Filled): boolean => !identifies(one) || equal(getAt(structure, one.place), one.value);
    const isAllowed = ({ part, place, value: leaf }: Filled): boolean =>
      leaf === null || equal(getAt(given, place), leaf) || isSafe(part, leaf);
    return innerLeaves(outer, example).every(isKept) && innerLeaves(outer, value).every(isAllowed);
  });
}
