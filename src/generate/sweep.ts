import type { Input } from "../values/Input.ts";
import { toNumber } from "../values/numbers.ts";
import { isPicky, isTroubled } from "./trouble.ts";
import { edgeValues } from "./edgeValues.ts";
import { isViable, shifted } from "./leafValues.ts";
import { entriesOf, setAt } from "./places.ts";
import { roleOf } from "./roleOf.ts";
import { isRequired } from "./safety.ts";
import type { Change, Sketch } from "./Sketch.ts";
import type { Slot } from "./Slot.ts";
import { isOpen, otherValue, sizeRange, tameCollection, tameValue } from "./tameValue.ts";

export const set = (slot: Slot): Change => ({ slot, to: (current) => current ?? tameValue(slot) });
export const change = (slot: Slot): Change => ({ slot, to: (current) => otherValue(slot, current) });
export const unset = (slot: Slot): Change => ({ slot, to: () => (isRequired(slot) ? undefined : null) });
const unknown = (edit: Change): Change => ({ ...edit, unknown: "whole" });
const exactly = (slot: Slot, value: Input): Change => ({ slot, to: () => value, exact: true });

/** Removes one element of a collection, counted from its start, or from its end if negative. */
export function removeElement(slot: Slot, position: number): Change {
  const to = (current: Input = null): Input | undefined => {
    const keys = entriesOf(current).map(([key]) => key);
    if (keys.length <= sizeRange(slot)[0] || keys.length === 0) return undefined;
    return keys.length === 1 && slot.traits.block
      ? null
      : setAt(current, [keys.at(position % keys.length) as string | number], undefined);
  };
  return { slot, to };
}

const TOGETHER = [toNumber(2n ** 53n + 1n), -3, toNumber(2n ** 63n - 3n), 0];

const isMain = (slot: Slot): boolean => !slot.parent?.parent && isRequired(slot);

function siblingGroups(slots: Slot[]): Slot[][] {
  const groups = new Map<Slot | undefined, Slot[]>();
  for (const slot of slots) groups.set(slot.parent, [...(groups.get(slot.parent) ?? []), slot]);
  return [...groups.values()].filter(({ length }) => length > 1);
}

/** Faults that need several attributes at an extreme at once: every flag off, or both ends of a range far out. */
function* together(fields: Slot[]): Iterable<Sketch> {
  const free = fields.filter(({ isPinned }) => !isPinned);
  const all = (slots: Slot[], value: (slot: Slot) => Input): Change[] =>
    slots.filter((slot) => isViable(slot, value(slot))).map((slot) => ({ slot, to: () => value(slot) }));
  for (const flags of siblingGroups(free.filter(({ kind }) => kind === "bool"))) {
    for (const flag of [false, true]) yield [all(flags, () => flag), all(flags, () => !flag)];
  }
  for (const numbers of siblingGroups(free.filter((slot) => slot.kind === "number" && !roleOf(slot).size))) {
    for (const low of TOGETHER) yield [all(numbers, (slot) => (roleOf(slot).upper ? shifted(low, 2) : low))];
  }
}

function* resizes(slot: Slot): Iterable<Sketch> {
  const [least, most] = sizeRange(slot);
  const size = Math.max(2, least + 1);
  const several: Change = { slot, to: () => tameCollection(slot, Math.min(size, most)) };
  if (size <= most && !slot.isPinned) {
    yield [[several], [removeElement(slot, -1)], [several], [removeElement(slot, 0)]];
    yield [[set(slot)], [several]];
  }
  if (slot.traits.block) return;
  yield [[set(slot)], [{ ...several, unknown: "element" }]];
  yield [[{ ...set(slot), unknown: "element" }], [{ ...change(slot), unknown: "element" }]];
}

/** The next edge of each slot. Lists are read afresh each time, since edges are learnt on the way. */
function* edgeRound(fields: Slot[], used: [Slot, Input][]): Iterable<Sketch> {
  // What is required is what a resource is about, so it has two turns.
  for (const slot of [...fields, ...fields.filter(isMain)]) {
    const { swept } = slot.facts;
    if (!isOpen(slot) || swept.full || (isPicky(slot) && swept.size >= 4)) continue;
    const edge = edgeValues(slot).find((value) => !swept.has(value));
    if (edge === undefined) continue;
    swept.add(edge);
    used.push([slot, edge]);
    const away = slot.setting.dice.chance(0.5) && !isRequired(slot) ? unset(slot) : change(slot);
    yield [[exactly(slot, edge)], [away], ...(isMain(slot) ? [[exactly(slot, edge)]] : [])];
  }
}

/** Tries each thing once, in the order in which they are likely to find a fault: tame ones first. */
export function* sweep(fields: Slot[]): Generator<Sketch> {
  function* each(sketch: (slot: Slot) => Sketch, slots = fields): Iterable<Sketch> {
    for (const slot of slots) if (isOpen(slot) && !isTroubled(slot)) yield sketch(slot);
  }
  const optional = fields.filter((slot) => !isRequired(slot));
  const used: [Slot, Input][] = [];
  const onUpdate = function* (): Iterable<Sketch> {
    for (const [slot, edge] of used.splice(0)) {
      const { refused, failed } = slot.facts;
      if (!refused.has(edge) && !failed.has(edge) && !isTroubled(slot)) yield [[set(slot)], [exactly(slot, edge)]];
    }
  };

  yield* each((slot) => [[set(slot)], [change(slot)], [unset(slot)]]);
  yield* edgeRound(fields, used);
  yield* together(fields.filter(isOpen));
  yield* edgeRound(fields, used);
  yield* each((slot) => [[set(slot)], [unknown(change(slot))]]);
  yield* each((slot) => [[unset(slot)], [unknown(set(slot))]], optional);
  for (const slot of fields) if (slot.isCollection && isOpen(slot) && !isTroubled(slot)) yield* resizes(slot);
  yield* edgeRound(fields, used);
  yield* each((slot) => [[unknown(set(slot))], [unknown(set(slot))]]);
  yield* each((slot) => [[unset(slot)], [set(slot)]], optional);
  yield* edgeRound(fields, used);
  yield* edgeRound(fields, used);
  // One attribute often decides what a change of another means.
  const [outer, required] = [optional.filter(({ parent }) => !parent?.parent), fields.filter(isMain)];
  for (const main of required.slice(0, 4))
    yield* each((slot) => [[set(slot), change(main)], [unknown(change(main))], [change(main)]], outer);
  while (used.length > 0) {
    yield* onUpdate();
    yield* edgeRound(fields, used);
  }
}
