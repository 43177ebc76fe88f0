import * as fc from "fast-check";
import { weighted } from "../../src/generate/combinators.ts";
import { defineBlock } from "../../src/provider/defineBlock.ts";

const PRIMITIVES = fc.constantFrom("string", "string", "number", "bool");
const FLAGS = fc.constantFrom(
  { required: true },
  { optional: true },
  { optional: true },
  { computed: true },
  { optional: true, computed: true },
  { optional: true, computed: true },
);

/** Plain objects with these names, less those whose value is undefined. */
export const objectsOf = (names, valuesOf) =>
  fc
    .tuple(...names.map((name) => fc.tuple(fc.constant(name), valuesOf(name))))
    .map((entries) => Object.fromEntries(entries.filter(([, value]) => value !== undefined)));

export function types(dynamic, depth = 0) {
  const composite = fc.constantFrom("list", "set", "set", "map", "object", "tuple").chain((kind) => {
    const inner = types(dynamic && kind !== "set", depth + 1);
    const content =
      kind === "tuple" ? fc.tuple(inner, inner) : kind === "object" ? objectsOf(["x", "y"], () => inner) : inner;
    return fc.tuple(fc.constant(kind), content);
  });
  return weighted(
    [!dynamic ? 0 : depth === 0 ? 14 : 4, fc.constant("dynamic")],
    [55, PRIMITIVES],
    [depth < 2 ? 45 : 0, composite],
  );
}

function attributesOf(flags, depth, inSet, alike) {
  const nested = fc.constantFrom("single", "list", "set", "map").chain((nesting) =>
    attributeMaps(depth + 1, inSet || nesting === "set", alike || nesting !== "single").map((attributes) => ({
      ...flags,
      nesting,
      attributes,
    })),
  );
  const writeOnly = weighted([7, fc.constant(false)], [1, fc.constant(!inSet && !flags.computed)]);
  // Core panics when the elements of a nested attribute come to differ in type, as computed ones soon would.
  const plain = fc
    .record({ type: types(!inSet && !(alike && flags.computed)), writeOnly })
    .map((rest) => ({ ...flags, ...rest }));
  return weighted([depth < 2 ? 1 : 0, nested], [3, plain]);
}

function attributeMaps(depth, inSet, alike = false) {
  const attribute = FLAGS.chain((flags) => attributesOf(flags, depth, inSet, alike));
  return fc.constantFrom(["a"], ["a", "b"], ["a", "b", "c"]).chain((names) => objectsOf(names, () => attribute));
}

const BLOCK_NAMES = [fc.constantFrom([], ["m"], ["m", "n"]), fc.constantFrom([], [], ["m"]), fc.constant([])];

function definitions(depth, inSet) {
  const nested = fc
    .constantFrom("single", "group", "list", "set", "map")
    .chain((nesting) => definitions(depth + 1, inSet || nesting === "set").map((inner) => ({ nesting, ...inner })));
  const blocks = BLOCK_NAMES[depth].chain((names) => objectsOf(names, () => nested));
  return fc.record({ attributes: attributeMaps(depth, inSet), blocks });
}

/** Small schemas that core would load. Sets hold neither dynamic types nor write-only attributes. */
export const blocks = definitions(0, false).map(defineBlock);
