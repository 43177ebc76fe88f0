import * as fc from "fast-check";
import { weighted } from "../../src/generate/combinators.ts";
import { escapeKey } from "../../src/values/escapeKey.ts";
import { isInputObject } from "../../src/values/Input.ts";
import { mapObject } from "../../src/values/mapObject.ts";
import { objectsOf, types } from "./blocks.ts";

// Few values, so that elements of sets often meet.
const COMMON = { string: ["p", "pq", "r", ""], number: [0, 1, 2, 7], bool: [true, false] };
const ODD = {
  string: ["${x}", "$${x}", "%{ if }", 'a"\\\n\u0001', "e\u0301", "😀", "\uff5e", "1", "true"],
  number: [0.1, 0.5, -3, 1e-7, 2 ** 40, { $number: "9007199254740993" }, { $number: "123456789012345678901234567890" }],
  bool: [true, false],
};
const KEYS = fc.constantFrom(...["k", "l", "k", "l", "for", "a b", "${k}", "__proto__"].map(escapeKey));
const ABSENT = fc.constant(undefined);

const some = (element) => fc.constantFrom(0, 1, 1, 2, 2, 3).chain((size) => fc.tuple(...Array(size).fill(element)));
const keyed = (element) => some(fc.tuple(KEYS, element)).map(Object.fromEntries);
const hidden = (inputs) => inputs.map(($unknown) => ({ $unknown }));

/** Fixes the dynamic types inside a collection, whose elements must agree on them. */
function settled(type, primitive) {
  if (typeof type === "string") return type === "dynamic" ? primitive : type;
  const inner = (one) => settled(one, primitive);
  if (type[0] === "tuple") return [type[0], type[1].map(inner)];
  return [type[0], type[0] === "object" ? mapObject(type[1], inner) : inner(type[1])];
}

function knownInputs(type, unknowns) {
  if (type === "dynamic") {
    const typed = ($type) => inputs($type).map(($value) => ({ $type, $value }));
    return types(false).chain(($type) => fc.oneof(inputs($type, unknowns), typed($type)));
  }
  if (typeof type === "string")
    return weighted([6, fc.constantFrom(...COMMON[type])], [1, fc.constantFrom(...ODD[type])]);
  const inner = (one) => fc.option(inputs(one, unknowns), { freq: 16 });
  if (type[0] === "tuple") return fc.tuple(...type[1].map(inner));
  if (type[0] === "object") return objectsOf(Object.keys(type[1]), (name) => inner(type[1][name]));
  const elements = (primitive) => inner(settled(type[1], primitive));
  return fc
    .constantFrom("string", "number")
    .map(elements)
    .chain(type[0] === "map" ? keyed : some);
}

/** Values of a type as a case would hold them. `unknowns` is the percentage of places that are unknown. */
export function inputs(type, unknowns = 0) {
  if (unknowns === 0) return knownInputs(type, 0);
  const unknown = hidden(fc.option(inputs(type), { freq: 10 }));
  return weighted([unknowns, unknown], [100 - unknowns, knownInputs(type, unknowns)]);
}

function nestedInputs({ nesting, block }, unknowns, alike) {
  const all = (one) => (nesting === "map" ? keyed(one) : nesting === "list" || nesting === "set" ? some(one) : one);
  const known = all(configs(block, unknowns, alike));
  return unknowns === 0 ? known : weighted([unknowns, hidden(all(configs(block, 0, alike)))], [100 - unknowns, known]);
}

function members(block, name, unknowns, alike) {
  const attribute = block.attributes[name];
  if (!attribute) {
    const nested = block.blocks[name];
    return weighted([nested.nesting === "group" ? 0 : 1, ABSENT], [6, nestedInputs(nested, unknowns, alike)]);
  }
  const { required, optional, nested, type } = attribute;
  const given = nested
    ? nestedInputs(nested, unknowns, alike || nested.nesting !== "single")
    : inputs(alike ? settled(type, "string") : type, unknowns);
  if (required) return given.filter((input) => input.$unknown !== null);
  return optional ? fc.option(given, { freq: 3, nil: undefined }) : ABSENT;
}

/** Valid configs. With `alike`, each dynamic type is a string, as the elements of a nested attribute must agree. */
export function configs(block, unknowns, alike = false) {
  return objectsOf(Object.keys(block.type[1]), (name) => members(block, name, unknowns, alike));
}

/** Valid configs that keep most of an earlier one, down to the elements of its nested collections. */
export function editsOf(block, config, unknowns, alike = false) {
  const kept = (name) => {
    const [given, nested] = [config[name], block.blocks[name] ?? block.attributes[name].nested];
    if (!nested || !(Array.isArray(given) || isInputObject(given))) return fc.constant(given);
    const inside = alike || (name in block.attributes && nested.nesting !== "single");
    const edits = (one) => fc.oneof(fc.constant(one), editsOf(nested.block, one, unknowns, inside));
    if (Array.isArray(given)) return fc.tuple(...given.map(edits));
    return nested.nesting === "map" ? objectsOf(Object.keys(given), (key) => edits(given[key])) : edits(given);
  };
  return objectsOf(Object.keys(block.type[1]), (name) =>
    weighted([1, members(block, name, unknowns, alike)], [3, kept(name)]),
  );
}
