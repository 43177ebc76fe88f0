import * as fc from "fast-check";
import type { Arbitrary } from "fast-check";
import { collect } from "../constraints/ordinaryValue.ts";
import { alwaysFails, isLikelyToFail } from "../constraints/failures.ts";
import { asText, isViable, ordinaryLeaves } from "../constraints/leafValues.ts";
import { isOpen, ordinaryValue, sizeRange } from "../constraints/ordinaryValue.ts";
import { formatsOf, roleOf } from "../constraints/roleOf.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import type { Input } from "../values/Input.ts";
import { edgeValues } from "./edgeValues.ts";

/** Undefined stands for "nothing valid is known". */
type PartArbitrary = Arbitrary<Input | undefined>;

const INDEX = fc.noBias(fc.nat(9999));
const TEXT = fc.string({ unit: fc.constantFrom(..."abcxyzABZ0189-_ éß日😀"), minLength: 1, maxLength: 12 });
const SMALL = fc.integer({ min: -3, max: 40 });
const WIDE = fc.oneof(SMALL, SMALL, fc.integer({ min: -1000, max: 100_000 }));

const arbitraries = new WeakMap<SchemaPart, PartArbitrary>();

function oneOf(list: () => Input[]): PartArbitrary {
  return INDEX.map((index) => {
    const values = list();
    return values[index % values.length];
  });
}

function freeValues(part: SchemaPart): PartArbitrary {
  const isFree = (): boolean => !part.facts.options && (part.kind === "number" || formatsOf(part).length === 0);
  const isName = part.context.backend && roleOf(part).naming;
  const free: Arbitrary<Input> =
    part.kind === "number"
      ? roleOf(part).size
        ? SMALL
        : WIDE
      : TEXT.map((text) => asText(part, isName ? text.replace(/\W/gu, "_") : text));
  return free.map((value) => (isFree() && isViable(part, value) ? value : undefined));
}

function leaves(part: SchemaPart): PartArbitrary {
  if (part.kind === "bool") return oneOf(() => ordinaryLeaves(part));
  const usual = oneOf(() => ordinaryLeaves(part).slice(0, part.facts.options ? undefined : 3));
  return fc.oneof({ arbitrary: usual, weight: 3 }, { arbitrary: freeValues(part), weight: 1 });
}

function collections(part: SchemaPart): PartArbitrary {
  return INDEX.chain((index) => {
    const [least, most] = sizeRange(part);
    const size = Math.min(most, Math.max(least, 1 + (index % 3)));
    return fc.array(arbitraryOf(part.element), { minLength: size, maxLength: size });
  }).map((elements) => (elements.includes(undefined) ? undefined : collect(part, elements as Input[])));
}

/** Required fields and a few others. Fewer at each level, so that a recursive schema gives a finite value. */
function objects(part: SchemaPart): PartArbitrary {
  const extras = fc.array(INDEX, { maxLength: part.chain.length > 6 ? 1 : 3 });
  return extras.chain((indexes) => {
    const open = part.members.filter((one) => isOpen(one) && !alwaysFails(one));
    const chosen = indexes.map((index) => open[index % open.length]);
    const members = part.members.filter((one) => isRequired(one) || chosen.includes(one));
    return fc.tuple(...members.map(arbitraryOf)).map((values) => {
      if (members.some((one, index) => isRequired(one) && values[index] === undefined)) return undefined;
      if (part.kind === "tuple") return values as Input[];
      const entries = members.map((one, index) => [one.key, values[index] ?? null] as const);
      return Object.fromEntries(entries.filter(([, value]) => value !== null));
    });
  });
}

/** The values of a part of any type and nesting. It reads the facts at each draw, so it follows what is learnt. */
export function arbitraryOf(part: SchemaPart): PartArbitrary {
  let arbitrary = arbitraries.get(part);
  if (arbitrary) return arbitrary;
  if (part.isPinned) arbitrary = fc.constant(null).map(() => ordinaryValue(part));
  else {
    const ordinary = part.isLeaf ? leaves(part) : part.isCollection ? collections(part) : objects(part);
    arbitrary = fc
      .oneof({ arbitrary: ordinary, weight: 4 }, { arbitrary: oneOf(() => edgeValues(part)), weight: 1 })
      .map((value) => (value === undefined || isLikelyToFail(part, value) ? ordinaryValue(part) : value));
  }
  arbitraries.set(part, arbitrary);
  return arbitrary;
}
