import * as fc from "fast-check";
import type { Arbitrary } from "fast-check";
import { alwaysFails } from "../constraints/failures.ts";
import { isOpen } from "../constraints/ordinaryValue.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { arbitraryOf } from "./arbitraryOf.ts";
import { weighted } from "./combinators.ts";
import { assign, change, removeElement, set, unset, type ConfigEdit, type EditScript } from "./ConfigEdit.ts";
import type { Transitions } from "./Transitions.ts";

const MAX_SET = 12;

const assignments = (part: SchemaPart): Arbitrary<ConfigEdit> => arbitraryOf(part).map((value) => assign(part, value));

/** Sets each of the parts. Now and then one of them is unknown. */
function creates(parts: SchemaPart[]): Arbitrary<ConfigEdit[]> {
  const edits = parts.map((part) => fc.oneof(assignments(part), ...(part.arbitrary ? [] : [fc.constant(set(part))])));
  return fc
    .tuple(fc.tuple(...edits), fc.nat(6 * parts.length))
    .map(([all, hidden]) => all.map((edit, index) => (index === hidden ? { ...edit, unknown: "whole" } : edit)));
}

/** Only what the first config set is taken away, since otherwise there would seldom be an update at all. */
function updatesOf(part: SchemaPart, isSet: boolean): Arbitrary<ConfigEdit> {
  const changes = fc.oneof(fc.constant(change(part)), assignments(part));
  const unknowns = fc
    .tuple(weighted([4, changes], [1, fc.constant(set(part))]), fc.constantFrom("whole", "whole", "element"))
    .map(([edit, unknown]) => ({ ...edit, unknown }));
  return weighted(
    [5, changes],
    [2, unknowns],
    [isSet && !isRequired(part) ? 2 : 0, fc.constant(unset(part))],
    [isSet && part.isCollection && !part.isPinned ? 2 : 0, fc.nat(2).map((position) => removeElement(part, position))],
  );
}

function scriptsOver(parts: SchemaPart[], transitions: Transitions): Arbitrary<EditScript> {
  const outer = parts.filter(({ isOutermost, arbitrary }) => isOutermost && !arbitrary);
  const hinted = parts.filter(({ isOutermost, arbitrary }) => isOutermost && arbitrary);
  if (parts.length === 0) return fc.constant([[]]);
  return fc.subarray(outer, { maxLength: Math.min(outer.length, MAX_SET) }).chain((some) => {
    const chosen = [...hinted, ...some];
    const present = parts.filter((part) => isRequired(part) || chosen.some((one) => one.holds(part)));
    // Of two parts, the one less exercised. Half the time they are among those that are set.
    const update = fc
      .constantFrom(parts, present.length > 0 ? present : parts)
      .chain((pool) => fc.tuple(fc.constantFrom(...pool), fc.constantFrom(...pool)))
      .map(([one, other]) => (transitions.least(other) < transitions.least(one) ? other : one))
      .chain((part) => updatesOf(part, present.includes(part)));
    const step = weighted<ConfigEdit[]>([4, fc.tuple(update)], [1, fc.tuple(update, update)]);
    const updates = weighted<EditScript>(
      [3, fc.tuple(step)],
      [2, fc.tuple(step, step)],
      [1, fc.tuple(step, step, step)],
    );
    return fc.tuple(creates(chosen), updates).map(([first, rest]) => [first, ...rest]);
  });
}

/** A mixture of attributes, then updates that mostly change one. It holds for what has been learnt so far. */
export function randomEdits(fields: SchemaPart[], transitions: Transitions): Arbitrary<EditScript> {
  const open = fields.filter(isOpen);
  const working = open.filter((part) => !alwaysFails(part));
  return weighted([19, scriptsOver(working, transitions)], [1, scriptsOver(open, transitions)]);
}
