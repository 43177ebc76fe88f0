import * as fc from "fast-check";
import { weighted } from "../../src/generate/combinators.ts";
import { errorDiagnostic } from "../../src/provider/Reply.ts";
import { convert } from "../../src/values/convert.ts";
import { copy } from "../../src/values/copy.ts";
import { stepKey, valueAt } from "../../src/values/Path.ts";
import { hasDynamic, memberType } from "../../src/values/Type.ts";
import { isObject, isTyped, unknown, unwrap } from "../../src/values/Value.ts";
import { inputs } from "./configs.ts";

const values = (type) => inputs(type).map((input) => convert(type, input, "apply"));

/** Unknown values with promises that fit their type. */
export function refined(type) {
  const promises = { notNull: fc.constant(true) };
  if (type === "string") promises.prefix = fc.constant("p");
  const bound = (number) => fc.tuple(fc.constant(number), fc.boolean());
  if (type === "number") Object.assign(promises, { min: bound(1), max: bound(7) });
  if (["list", "set", "map"].includes(type[0]))
    Object.assign(promises, { minLength: fc.constant(1), maxLength: fc.constantFrom(1, 2) });
  const all = fc.record(promises).chain(({ notNull, ...rest }) => fc.constantFrom({ notNull, ...rest }, rest));
  return (type === "dynamic" || type[2] === "loose" ? fc.constant({}) : all).map(($unknown) => ({ $unknown }));
}

/** Every place in a value. `set` puts another value there. */
function* placesIn(type, value, path, set) {
  yield { type, value, path, set };
  const [inner, content] = isTyped(value) ? [value.$type, value.$value] : [type, value];
  if (!Array.isArray(content) && !isObject(content)) return;
  for (const key of Object.keys(content).sort()) {
    const step = Array.isArray(content) ? Number(key) : inner[0] === "map" ? { key } : key;
    yield* placesIn(memberType(inner, stepKey(step)), content[key], [...path, step], (next) => (content[key] = next));
  }
}

const isCollection = ({ type, value }) =>
  ["list", "set", "map"].includes(type[0]) && (Array.isArray(value) || isObject(value));
const isFilled = (place) => isCollection(place) && Object.keys(place.value).length > 0;
const entriesOf = ({ value }) => Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
const rebuilt = ({ value }, entries) =>
  Array.isArray(value) ? entries.map(([, one]) => one) : Object.fromEntries(entries);
const anywhere = () => true;
const typeAt = (type, path) => path.reduce((outer, step) => outer && memberType(outer, stepKey(step)), type);

/** Ways to change one place: where each applies, and what it puts there or an arbitrary of that. */
const EDITS = {
  null: [({ value }) => value !== null, () => null],
  unknown: [anywhere, unknown],
  refined: [anywhere, ({ type }) => refined(type)],
  other: [anywhere, ({ type }) => values(type)],
  leaf: [({ type }) => typeof type === "string", ({ type }) => values(type)],
  prior: [({ prior }) => prior !== undefined, ({ prior }) => prior],
  config: [({ config }) => config !== undefined, ({ config }) => config],
  "typed null": [({ type }) => type === "dynamic", ({ value }) => ({ $type: value?.$type ?? "string", $value: null })],
  "typed unknown": [
    ({ type }) => type === "dynamic",
    ({ value }) => ({ $type: value?.$type ?? "string", $value: unknown() }),
  ],
  empty: [({ type }) => ["list", "set", "map"].includes(type[0]), ({ type }) => (type[0] === "map" ? {} : [])],
  drop: [isFilled, (place) => rebuilt(place, entriesOf(place).slice(1))],
  add: [isCollection, (place) => values(place.type[1]).map((one) => rebuilt(place, [...entriesOf(place), ["z", one]]))],
  repeat: [isFilled, (place) => rebuilt(place, [...entriesOf(place), ["z", entriesOf(place)[0][1]]])],
  reorder: [isFilled, (place) => rebuilt(place, [...entriesOf(place).slice(1), ["z", entriesOf(place)[0][1]]])],
  "wrong type": [({ type }) => ["string", "number", "bool"].includes(type), ({ type }) => (type === "bool" ? 1 : true)],
};

/** Changes a copy of the value in place, so one of these is drawn only once. */
function editsOf(type, value, { prior = null, config = null }) {
  let root = copy(value);
  // Another value's part fits only where the schema alone gives the type.
  const partOf = (other, path) =>
    (typeAt(type, path) && !hasDynamic(typeAt(type, path.slice(0, -1)))) || path.length === 1
      ? copy(valueAt(other, path))
      : undefined;
  const all = [...placesIn(type, root, [], (next) => (root = next))].map((place) => ({
    ...place,
    prior: partOf(prior, place.path),
    config: partOf(config, place.path),
  }));
  const editsAt = (name, place) => {
    const made = EDITS[name][1](place);
    return (made instanceof fc.Arbitrary ? made : fc.constant(made)).map((next) => {
      place.set(next);
      return [root, `${name} at ${JSON.stringify(place.path)}`];
    });
  };
  // The whole value is seldom among the places.
  return weighted([1, fc.constant(all)], [all.length > 1 ? 9 : 0, fc.constant(all.slice(1))]).chain((places) =>
    fc
      .constantFrom(...Object.keys(EDITS).filter((name) => places.some(EDITS[name][0])))
      .chain((name) => fc.constantFrom(...places.filter(EDITS[name][0])).chain((place) => editsAt(name, place))),
  );
}

/** Lists of paths that force a replacement. Some lead beyond the value. */
function replacePaths(type, prior, planned) {
  const places = [prior, planned].flatMap((value) => [...placesIn(type, value, [], null)]);
  const paths = fc.constantFrom(...places).chain(({ path, value }) => {
    const beyond = Array.isArray(unwrap(value))
      ? fc.constant(9)
      : fc.constantFrom("z", { key: "z" }, "a", { key: "a" });
    return weighted([3, fc.constant([path])], [1, beyond.map((step) => [[...path, step]])]);
  });
  return fc.option(paths, { freq: 7, nil: [] });
}

/** The reply changed in one way, which may or may not be legal, with words for the change. */
export function corrupt({ type }, request, reply) {
  const field = "planned" in reply ? "planned" : "state";
  const edits = editsOf(type, reply[field], request);
  const edited = edits.map(([value, words]) => [{ ...reply, [field]: value }, words]);
  if (field === "planned" && request.prior !== null) {
    const replacing = replacePaths(type, request.prior, reply.planned).map((requiresReplace) => [
      { ...reply, requiresReplace },
      `requires replace ${JSON.stringify(requiresReplace)}`,
    ]);
    return weighted([6, edited], [1, replacing]);
  }
  const diagnostics = [errorDiagnostic("The backend refused")];
  const failed = fc
    .option(edits, { freq: 3, nil: [null, null] })
    .map(([state, words]) => [{ ...reply, state, diagnostics }, `error and ${words}`]);
  return "planned" in request ? weighted([6, edited], [1, failed]) : edited;
}
