import { errorDiagnostic } from "../../src/provider/Provider.ts";
import { convert } from "../../src/values/convert.ts";
import { copy } from "../../src/values/copy.ts";
import { stepKey, valueAt } from "../../src/values/Path.ts";
import { hasDynamic, memberType } from "../../src/values/Type.ts";
import { isObject, isTyped, unknown, unwrap } from "../../src/values/Value.ts";
import { drawInput } from "./drawConfig.ts";

export const drawValue = (dice, type) => convert(type, drawInput(dice, type), "apply");

/** An unknown value with promises that fit its type. */
export function refined(dice, type) {
  const promises = dice.chance(0.6) ? { notNull: true } : {};
  if (type === "string") promises.prefix = "p";
  if (type === "number") Object.assign(promises, { min: [1, dice.chance(0.5)], max: [7, dice.chance(0.5)] });
  if (["list", "set", "map"].includes(type[0])) Object.assign(promises, { minLength: 1, maxLength: 1 + dice.below(2) });
  return { $unknown: type === "dynamic" || type[2] === "loose" ? {} : promises };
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

/** Ways to change one place: where each applies, and what it puts there. */
const EDITS = {
  null: [({ value }) => value !== null, () => null],
  unknown: [anywhere, unknown],
  refined: [anywhere, ({ type }, dice) => refined(dice, type)],
  other: [anywhere, ({ type }, dice) => drawValue(dice, type)],
  leaf: [({ type }) => typeof type === "string", ({ type }, dice) => drawValue(dice, type)],
  prior: [({ prior }) => prior !== undefined, ({ prior }) => prior],
  config: [({ config }) => config !== undefined, ({ config }) => config],
  "typed null": [({ type }) => type === "dynamic", ({ value }) => ({ $type: value?.$type ?? "string", $value: null })],
  "typed unknown": [
    ({ type }) => type === "dynamic",
    ({ value }) => ({ $type: value?.$type ?? "string", $value: unknown() }),
  ],
  empty: [({ type }) => ["list", "set", "map"].includes(type[0]), ({ type }) => (type[0] === "map" ? {} : [])],
  drop: [isFilled, (place) => rebuilt(place, entriesOf(place).slice(1))],
  add: [isCollection, (place, dice) => rebuilt(place, [...entriesOf(place), ["z", drawValue(dice, place.type[1])]])],
  repeat: [isFilled, (place) => rebuilt(place, [...entriesOf(place), ["z", entriesOf(place)[0][1]]])],
  reorder: [isFilled, (place) => rebuilt(place, [...entriesOf(place).slice(1), ["z", entriesOf(place)[0][1]]])],
  "wrong type": [({ type }) => ["string", "number", "bool"].includes(type), ({ type }) => (type === "bool" ? 1 : true)],
};

function editValue(dice, type, value, { prior = null, config = null }) {
  let root = copy(value);
  // Another value's part fits only where the schema alone gives the type.
  const partOf = (other, path) =>
    (typeAt(type, path) && !hasDynamic(typeAt(type, path.slice(0, -1)))) || path.length === 1
      ? copy(valueAt(other, path))
      : undefined;
  const places = [...placesIn(type, root, [], (next) => (root = next))]
    .filter(({ path }, _, all) => path.length > 0 || all.length === 1 || dice.chance(0.1))
    .map((place) => ({ ...place, prior: partOf(prior, place.path), config: partOf(config, place.path) }));
  const name = dice.pick(Object.keys(EDITS).filter((one) => places.some(EDITS[one][0])));
  const place = dice.pick(places.filter(EDITS[name][0]));
  place.set(EDITS[name][1](place, dice));
  return [root, `${name} at ${JSON.stringify(place.path)}`];
}

/** Changes a reply in one way, which may or may not be legal. Gives the reply and words for the change. */
export function corrupt(dice, { type }, request, reply) {
  const field = "planned" in reply ? "planned" : "state";
  if (field === "planned" && request.prior !== null && dice.chance(0.15)) {
    const paths = [request.prior, reply.planned].flatMap((value) => [...placesIn(type, value, [], null)]);
    const { path, value } = dice.pick(paths);
    const beyond = Array.isArray(unwrap(value)) ? 9 : dice.pick(["z", { key: "z" }, "a", { key: "a" }]);
    const requiresReplace = dice.chance(0.15) ? [] : [dice.chance(0.25) ? [...path, beyond] : path];
    return [{ ...reply, requiresReplace }, `requires replace ${JSON.stringify(requiresReplace)}`];
  }
  const [value, words] = editValue(dice, type, reply[field], request);
  if (!("planned" in request) || !dice.chance(0.15)) return [{ ...reply, [field]: value }, words];
  const state = dice.pick([value, value, null]);
  return [{ ...reply, state, diagnostics: [errorDiagnostic("The backend refused")] }, `error and ${state && words}`];
}
