import * as fc from "fast-check";
import type { Arbitrary } from "fast-check";
import type { Input } from "../values/Input.ts";
import { edgeValues } from "./edgeValues.ts";
import { asText, isViable, tameLeaves } from "./leafValues.ts";
import { formatsOf, roleOf } from "./roleOf.ts";
import { isRequired } from "./safety.ts";
import type { Slot } from "./Slot.ts";
import { collect, isOpen, sizeRange, tameValue } from "./tameValue.ts";
import { isDoubtful, isTroubled } from "./trouble.ts";

/** Undefined stands for "nothing valid is known". */
type Values = Arbitrary<Input | undefined>;

const INDEX = fc.noBias(fc.nat(9999));
const TEXT = fc.string({ unit: fc.constantFrom(..."abcxyzABZ0189-_ éß日😀"), minLength: 1, maxLength: 12 });
const SMALL = fc.integer({ min: -3, max: 40 });
const WIDE = fc.oneof(SMALL, SMALL, fc.integer({ min: -1000, max: 100_000 }));

const arbitraries = new WeakMap<Slot, Values>();

function oneOf(list: () => Input[]): Values {
  return INDEX.map((index) => {
    const values = list();
    return values[index % values.length];
  });
}

function freeValues(slot: Slot): Values {
  const isFree = (): boolean => !slot.facts.options && (slot.kind === "number" || formatsOf(slot).length === 0);
  const isName = slot.setting.backend && roleOf(slot).naming;
  const free: Arbitrary<Input> =
    slot.kind === "number"
      ? roleOf(slot).size
        ? SMALL
        : WIDE
      : TEXT.map((text) => asText(slot, isName ? text.replace(/\W/gu, "_") : text));
  return free.map((value) => (isFree() && isViable(slot, value) ? value : undefined));
}

function leaves(slot: Slot): Values {
  if (slot.kind === "bool") return oneOf(() => tameLeaves(slot));
  const tame = oneOf(() => tameLeaves(slot).slice(0, slot.facts.options ? undefined : 3));
  return fc.oneof({ arbitrary: tame, weight: 3 }, { arbitrary: freeValues(slot), weight: 1 });
}

function collections(slot: Slot): Values {
  return INDEX.chain((index) => {
    const [least, most] = sizeRange(slot);
    const size = Math.min(most, Math.max(least, 1 + (index % 3)));
    return fc.array(arbitraryOf(slot.element), { minLength: size, maxLength: size });
  }).map((elements) => (elements.includes(undefined) ? undefined : collect(slot, elements as Input[])));
}

/** Required fields and a few others. Fewer at each level, so that a recursive schema gives a finite value. */
function objects(slot: Slot): Values {
  const extras = fc.array(INDEX, { maxLength: slot.chain.length > 6 ? 1 : 3 });
  return extras.chain((indexes) => {
    const open = slot.members.filter((one) => isOpen(one) && !isTroubled(one));
    const chosen = indexes.map((index) => open[index % open.length]);
    const members = slot.members.filter((one) => isRequired(one) || chosen.includes(one));
    return fc.tuple(...members.map(arbitraryOf)).map((values) => {
      if (members.some((one, index) => isRequired(one) && values[index] === undefined)) return undefined;
      if (slot.kind === "tuple") return values as Input[];
      const entries = members.map((one, index) => [one.key, values[index] ?? null] as const);
      return Object.fromEntries(entries.filter(([, value]) => value !== null));
    });
  });
}

/** The values of a slot of any type and nesting. It reads the facts at each draw, so it follows what is learnt. */
export function arbitraryOf(slot: Slot): Values {
  let arbitrary = arbitraries.get(slot);
  if (arbitrary) return arbitrary;
  if (slot.isPinned) arbitrary = fc.constant(null).map(() => tameValue(slot));
  else {
    const ordinary = slot.isLeaf ? leaves(slot) : slot.isCollection ? collections(slot) : objects(slot);
    arbitrary = fc
      .oneof({ arbitrary: ordinary, weight: 4 }, { arbitrary: oneOf(() => edgeValues(slot)), weight: 1 })
      .map((value) => (value === undefined || isDoubtful(slot, value) ? tameValue(slot) : value));
  }
  arbitraries.set(slot, arbitrary);
  return arbitrary;
}
