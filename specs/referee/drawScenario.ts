import * as fc from "fast-check";
import { sampler } from "../../src/constraints/sampler.ts";
import { weighted } from "../../src/generate/combinators.ts";
import { allKnown } from "../../src/values/allKnown.ts";
import { blocks } from "./blocks.ts";
import { configs, editsOf } from "./configs.ts";

/** A create, a change, one more change or none, and a destroy. */
export const ROUNDS = 4;

/** The replies that can be corrupted, each as `command call`, by round. A replacement has a second plan call. */
const CREATE = ["plan diff", "apply diff", "apply apply", "both diff"];
const CHANGE = [...CREATE, ...CREATE, ...CREATE, "plan second", "plan refresh", "plan upgrade"];
const SITES = [CREATE, CHANGE, CHANGE, ["plan diff", "apply apply"]];

const UNKNOWNS = fc.constantFrom(0, 10, 25);
const CORRUPTIONS = weighted(...[5, 13, 1, 1].map((weight, round) => [weight, fc.constant(round)])).chain((round) =>
  fc.constantFrom(...SITES[round].map((site) => site.split(" "))).map(([command, call]) => ({ round, command, call })),
);

/** One resource type with its schema, a config for each round, and the reply that its provider corrupts. */
export function drawScenario(seed) {
  const sample = sampler(seed);
  const block = sample(blocks);
  const after = (config) => UNKNOWNS.chain((unknowns) => editsOf(block, allKnown(config), unknowns));
  const first = sample(UNKNOWNS.chain((unknowns) => configs(block, unknowns)));
  const second = sample(after(first));
  const third = sample(fc.oneof(fc.constant(allKnown(second)), after(second)));
  const names = Object.keys(block.type[1]);
  const traits = fc.record({
    legacy: weighted([6, fc.constant(false)], [1, fc.constant(true)]),
    createBeforeDestroy: fc.constantFrom(false, false, true),
    forceNew: fc.subarray(names, { maxLength: Math.ceil(names.length / 3) }),
    corrupt: fc.option(CORRUPTIONS, { freq: 20, nil: undefined }),
  });
  return { seed, type: `ref_${seed}`, block, configs: [first, second, third, null], ...sample(traits) };
}
