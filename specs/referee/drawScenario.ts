import { Dice } from "../../src/constraints/Dice.ts";
import { drawBlock } from "./drawBlock.ts";
import { drawConfig, editConfig, knownConfig } from "./drawConfig.ts";

/** A create, a change, one more change or none, and a destroy. */
export const ROUNDS = 4;

/** The replies that can be corrupted, each as `command call`, by round. A replacement has a second plan call. */
const CREATE = ["plan diff", "apply diff", "apply apply", "both diff"];
const CHANGE = [...CREATE, ...CREATE, ...CREATE, "plan second", "plan refresh", "plan upgrade"];
const SITES = [CREATE, CHANGE, CHANGE, ["plan diff", "apply apply"]];

/** One resource type with its schema, a config for each round, and the reply that its provider corrupts. */
export function drawScenario(seed) {
  const dice = new Dice(seed);
  const block = drawBlock(dice);
  const unknowns = () => dice.pick([0, 0.1, 0.25]);
  const first = drawConfig(dice, block, unknowns());
  const second = editConfig(dice, block, knownConfig(first), unknowns());
  const third = dice.chance(0.5) ? knownConfig(second) : editConfig(dice, block, knownConfig(second), unknowns());
  const round = dice.pick([0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3]);
  const [command, call] = dice.pick(SITES[round]).split(" ");
  return {
    seed,
    type: `ref_${seed}`,
    block,
    configs: [first, second, third, null],
    legacy: dice.chance(0.15),
    createBeforeDestroy: dice.chance(0.3),
    forceNew: Object.keys(block.type[1]).filter(() => dice.chance(0.2)),
    corrupt: dice.chance(0.95) ? { round, command, call } : undefined,
  };
}
