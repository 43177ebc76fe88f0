import { alwaysFails } from "../constraints/failures.ts";
import { isOpen } from "../constraints/ordinaryValue.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import type { ConfigEdit, EditScript } from "./applyEdits.ts";
import { arbitraryOf } from "./arbitraryOf.ts";
import { change, removeElement, set, unset } from "./boundaryPass.ts";
import type { Transitions } from "./Transitions.ts";

const DENSITIES = [0.1, 0.25, 0.5, 0.8];
const MAX_SET = 12;

const draw = (part: SchemaPart): ConfigEdit => ({ part, to: () => part.context.dice.draw(arbitraryOf(part)) });

/** A random sequence: a mixture of attributes, then updates that mostly change one. */
export function randomEdits(root: SchemaPart, fields: SchemaPart[], transitions: Transitions): EditScript {
  const { dice } = root.context;
  const open = fields.filter((part) => isOpen(part) && (!alwaysFails(part) || dice.chance(0.02)));
  const outer = open.filter(({ parent }) => parent === root);
  const density = Math.min(dice.pick(DENSITIES) as number, MAX_SET / outer.length);
  const chosen = outer.filter((part) => part.arbitrary || dice.chance(isRequired(part) ? 0.4 : density));
  const script: EditScript = [chosen.map((part) => (part.arbitrary || dice.chance(0.5) ? draw(part) : set(part)))];
  if (dice.chance(0.15) && chosen.length > 0) (dice.pick(script[0] as ConfigEdit[]) as ConfigEdit).unknown = "whole";

  const edit = (): ConfigEdit[] => {
    // Of two parts, the one less exercised. Half the time they are among those that are set.
    const pool = dice.chance(0.5)
      ? open
      : open.filter((part) => isRequired(part) || chosen.some((one) => one.holds(part)));
    const [part] = [dice.pick(pool), dice.pick(pool)]
      .filter((one) => one !== undefined)
      .sort((a, b) => transitions.least(a) - transitions.least(b));
    if (!part) return [];
    const roll = dice.below(10);
    if (roll < 2 && !isRequired(part)) return [unset(part)];
    if (roll < 4 && part.isCollection && !part.isPinned) return [removeElement(part, dice.below(3))];
    const unknown = dice.chance(0.3) ? dice.pick(["whole", "whole", "element"] as const) : undefined;
    return [{ ...(unknown && dice.chance(0.2) ? set(part) : dice.chance(0.5) ? change(part) : draw(part)), unknown }];
  };
  for (let updates = 1 + dice.below(3); updates > 0; updates--)
    script.push(dice.chance(0.8) ? edit() : [...edit(), ...edit()]);
  return script;
}
