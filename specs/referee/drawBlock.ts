import { defineBlock } from "../../src/provider/defineBlock.ts";

const PRIMITIVES = ["string", "string", "number", "bool"];
const FLAGS = [
  { required: true },
  { optional: true },
  { optional: true },
  { computed: true },
  { optional: true, computed: true },
  { optional: true, computed: true },
];

export function drawType(dice, dynamic, depth = 0) {
  if (dynamic && dice.chance(depth === 0 ? 0.12 : 0.04)) return "dynamic";
  if (depth >= 2 || dice.chance(0.55)) return dice.pick(PRIMITIVES);
  const kind = dice.pick(["list", "set", "set", "map", "object", "tuple"]);
  const inner = () => drawType(dice, dynamic && kind !== "set", depth + 1);
  if (kind === "tuple") return [kind, [inner(), inner()]];
  return [kind, kind === "object" ? { x: inner(), y: inner() } : inner()];
}

function drawAttribute(dice, depth, inSet, alike) {
  const flags = dice.pick(FLAGS);
  if (depth < 2 && dice.chance(0.25)) {
    const nesting = dice.pick(["single", "list", "set", "map"]);
    return {
      ...flags,
      nesting,
      attributes: drawAttributes(dice, depth + 1, inSet || nesting === "set", alike || nesting !== "single"),
    };
  }
  // Core panics when the elements of a nested attribute come to differ in type, as computed ones soon would.
  const type = drawType(dice, !inSet && !(alike && flags.computed));
  return { ...flags, type, writeOnly: !inSet && !flags.computed && dice.chance(0.12) };
}

function drawAttributes(dice, depth, inSet, alike = false) {
  const names = ["a", "b", "c"].slice(0, 1 + dice.below(3));
  return Object.fromEntries(names.map((name) => [name, drawAttribute(dice, depth, inSet, alike)]));
}

function drawDefinition(dice, depth, inSet) {
  const names = ["m", "n"].slice(0, depth === 0 ? dice.below(3) : depth === 1 && dice.chance(0.35) ? 1 : 0);
  const blocks = names.map((name) => {
    const nesting = dice.pick(["single", "group", "list", "set", "map"]);
    return [name, { nesting, ...drawDefinition(dice, depth + 1, inSet || nesting === "set") }];
  });
  const attributes = drawAttributes(dice, depth, inSet);
  return { attributes, blocks: Object.fromEntries(blocks) };
}

/** A small schema that core would load. Sets hold neither dynamic types nor write-only attributes. */
export function drawBlock(dice) {
  return defineBlock(drawDefinition(dice, 0, false));
}
