import { escapeKey } from "../../src/values/escapeKey.ts";
import { isInputObject } from "../../src/values/Input.ts";
import { mapObject } from "../../src/values/mapObject.ts";
import { hasDynamic } from "../../src/values/Type.ts";
import { drawType } from "./drawBlock.ts";

// Few values, so that elements of sets often meet.
const COMMON = { string: ["p", "pq", "r", ""], number: [0, 1, 2, 7], bool: [true, false] };
const ODD = {
  string: ["${x}", "$${x}", "%{ if }", 'a"\\\n\u0001', "e\u0301", "😀", "\uff5e", "1", "true"],
  number: [0.1, 0.5, -3, 1e-7, 2 ** 40, { $number: "9007199254740993" }, { $number: "123456789012345678901234567890" }],
  bool: [true, false],
};
const KEYS = ["k", "l", "k", "l", "for", "a b", "${k}", "__proto__"].map(escapeKey);

const some = (dice, draw) => Array.from({ length: dice.pick([0, 1, 1, 2, 2, 3]) }, draw);
const keyed = (dice, draw) => Object.fromEntries(some(dice, () => [dice.pick(KEYS), draw()]));

/** Fixes the dynamic types inside a collection, whose elements must agree on them. */
function settled(dice, type) {
  if (typeof type === "string") return type === "dynamic" ? dice.pick(["string", "number"]) : type;
  if (type[0] === "tuple") return [type[0], type[1].map((one) => settled(dice, one))];
  return [type[0], type[0] === "object" ? mapObject(type[1], (one) => settled(dice, one)) : settled(dice, type[1])];
}

/** A value of a type as a case would hold it. `unknowns` is the chance of an unknown at each place. */
export function drawInput(dice, type, unknowns = 0) {
  if (dice.chance(unknowns)) return { $unknown: dice.chance(0.1) ? null : drawInput(dice, type) };
  if (type === "dynamic") {
    const $type = drawType(dice, false);
    return dice.chance(0.5) ? drawInput(dice, $type, unknowns) : { $type, $value: drawInput(dice, $type) };
  }
  if (typeof type === "string") return dice.pick((dice.chance(0.15) ? ODD : COMMON)[type]);
  const inner = (one) => (dice.chance(0.06) ? null : drawInput(dice, one, unknowns));
  if (type[0] === "tuple") return type[1].map(inner);
  if (type[0] === "object") return mapObject(type[1], inner);
  const element = hasDynamic(type[1]) ? settled(dice, type[1]) : type[1];
  return (type[0] === "map" ? keyed : some)(dice, () => inner(element));
}

function drawNested(dice, { nesting, block }, unknowns, alike) {
  if (dice.chance(unknowns)) return { $unknown: drawNested(dice, { nesting, block }, 0, alike) };
  const one = () => drawConfig(dice, block, unknowns, alike);
  return nesting === "map" ? keyed(dice, one) : nesting === "list" || nesting === "set" ? some(dice, one) : one();
}

function drawMember(dice, block, name, unknowns, alike) {
  const attribute = block.attributes[name];
  if (!attribute) {
    const nested = block.blocks[name];
    return nested.nesting !== "group" && dice.chance(0.15) ? undefined : drawNested(dice, nested, unknowns, alike);
  }
  if (!attribute.required && (!attribute.optional || dice.chance(0.35))) return undefined;
  if (attribute.nested)
    return drawNested(dice, attribute.nested, unknowns, alike || attribute.nested.nesting !== "single");
  const type = alike ? settled({ pick: ([first]) => first }, attribute.type) : attribute.type;
  const input = drawInput(dice, type, unknowns);
  return attribute.required && input.$unknown === null ? drawInput(dice, type) : input;
}

/** A valid config. With `alike`, each dynamic type is a string, as the elements of a nested attribute must agree. */
export function drawConfig(dice, block, unknowns, alike = false) {
  const members = Object.keys(block.type[1]).map((name) => [name, drawMember(dice, block, name, unknowns, alike)]);
  return Object.fromEntries(members.filter(([, input]) => input !== undefined));
}

/** A valid config that keeps most of an earlier one, down to the elements of its nested collections. */
export function editConfig(dice, block, config, unknowns, alike = false) {
  const members = Object.keys(block.type[1]).map((name) => {
    const [given, nested] = [config[name], block.blocks[name] ?? block.attributes[name].nested];
    if (dice.chance(0.25)) return [name, drawMember(dice, block, name, unknowns, alike)];
    if (!nested || !(Array.isArray(given) || isInputObject(given))) return [name, given];
    const inside = alike || (name in block.attributes && nested.nesting !== "single");
    const edit = (one) => (dice.chance(0.5) ? one : editConfig(dice, nested.block, one, unknowns, inside));
    return [
      name,
      Array.isArray(given) ? given.map(edit) : nested.nesting === "map" ? mapObject(given, edit) : edit(given),
    ];
  });
  return Object.fromEntries(members.filter(([, input]) => input !== undefined));
}

/** The config once its unknowns are known. */
export function knownConfig(input) {
  if (Array.isArray(input)) return input.map(knownConfig);
  if (isInputObject(input)) return mapObject(input, knownConfig);
  return input?.$unknown === undefined ? input : knownConfig(input.$unknown);
}
