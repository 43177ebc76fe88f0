import { arbitraryOf } from "./arbitraryOf.ts";
import { isRequired } from "./safety.ts";
import type { Change, Sketch } from "./Sketch.ts";
import type { Slot } from "./Slot.ts";
import { change, removeElement, set, unset } from "./sweep.ts";
import { isOpen } from "./tameValue.ts";
import type { Transitions } from "./Transitions.ts";
import { isTroubled } from "./trouble.ts";

const DENSITIES = [0.1, 0.25, 0.5, 0.8];
const MAX_SET = 12;

const draw = (slot: Slot): Change => ({ slot, to: () => slot.setting.dice.draw(arbitraryOf(slot)) });

/** A random sequence: a mixture of attributes, then updates that mostly change one. */
export function wander(root: Slot, fields: Slot[], transitions: Transitions): Sketch {
  const { dice } = root.setting;
  const open = fields.filter((slot) => isOpen(slot) && (!isTroubled(slot) || dice.chance(0.02)));
  const outer = open.filter(({ parent }) => parent === root);
  const density = Math.min(dice.pick(DENSITIES) as number, MAX_SET / outer.length);
  const chosen = outer.filter((slot) => slot.arbitrary || dice.chance(isRequired(slot) ? 0.4 : density));
  const sketch: Sketch = [chosen.map((slot) => (slot.arbitrary || dice.chance(0.5) ? draw(slot) : set(slot)))];
  if (dice.chance(0.15) && chosen.length > 0) (dice.pick(sketch[0] as Change[]) as Change).unknown = "whole";

  const edit = (): Change[] => {
    // Of two slots, the one less exercised. Half the time they are among those that are set.
    const pool = dice.chance(0.5)
      ? open
      : open.filter((slot) => isRequired(slot) || chosen.some((one) => one.holds(slot)));
    const [slot] = [dice.pick(pool), dice.pick(pool)]
      .filter((one) => one !== undefined)
      .sort((a, b) => transitions.least(a) - transitions.least(b));
    if (!slot) return [];
    const roll = dice.below(10);
    if (roll < 2 && !isRequired(slot)) return [unset(slot)];
    if (roll < 4 && slot.isCollection && !slot.isPinned) return [removeElement(slot, dice.below(3))];
    const unknown = dice.chance(0.3) ? dice.pick(["whole", "whole", "element"] as const) : undefined;
    return [{ ...(unknown && dice.chance(0.2) ? set(slot) : dice.chance(0.5) ? change(slot) : draw(slot)), unknown }];
  };
  for (let updates = 1 + dice.below(3); updates > 0; updates--)
    sketch.push(dice.chance(0.8) ? edit() : [...edit(), ...edit()]);
  return sketch;
}
