import * as fc from "fast-check";
import type { Arbitrary } from "fast-check";
import { distinct } from "../constraints/Facts.ts";
import { alwaysFails, isLikelyToFail } from "../constraints/failures.ts";
import { structureOf } from "../constraints/inside.ts";
import { asText, isViable, ordinaryLeaves, ordinaryVersions } from "../constraints/leafValues.ts";
import { collect, compose, isOpen, ordinaryValue, sizeRange } from "../constraints/ordinaryValue.ts";
import { formatsOf, roleOf } from "../constraints/roleOf.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { isLifetime } from "../constraints/timing.ts";
import type { Input } from "../values/Input.ts";
import { among, weighted } from "./combinators.ts";
import { edgeValues } from "./edgeValues.ts";

/** Undefined stands for "nothing valid is known". */
type PartArbitrary = Arbitrary<Input | undefined>;

const TEXT = fc.string({ unit: fc.constantFrom(..."abcxyzABZ0189-_ éß日😀"), minLength: 1, maxLength: 12 });
const SMALL = fc.integer({ min: -3, max: 40 });
const WIDE = fc.oneof(SMALL, SMALL, fc.integer({ min: -1000, max: 100_000 }));

function leaves(part: SchemaPart): PartArbitrary {
  const { kind, facts, context } = part;
  const { naming, size } = roleOf(part);
  const ordinary = among(ordinaryLeaves(part).slice(0, facts.options ? undefined : 3));
  const [first = null] = ordinaryLeaves(part);
  if (structureOf(first) !== undefined) return fc.oneof(ordinary, among(ordinaryVersions(part, first)));
  // A made-up name is not found, and an object that lives for seconds is gone before its sequence ends.
  if (facts.refers || (kind === "number" && isLifetime(part.snakeName))) return ordinary;
  if (kind === "bool" || facts.options || (kind !== "number" && formatsOf(part).length > 0)) return ordinary;
  const text = TEXT.map((one) => asText(part, context.backend && naming ? one.replace(/\W/gu, "_") : one));
  const free: Arbitrary<Input> = kind !== "number" ? text : size ? SMALL : WIDE;
  return weighted([3, ordinary], [1, free.map((value) => (isViable(part, value) ? value : undefined))]);
}

function collections(part: SchemaPart): PartArbitrary {
  const [least, most] = sizeRange(part);
  const [minLength, maxLength] = [1, 3].map((size) => Math.min(most, Math.max(least, size)));
  // Repeats are an edge.
  const withoutRepeats = (elements: (Input | undefined)[]): (Input | undefined)[] => {
    const apart = part.kind === "map" || elements.includes(undefined) ? elements : distinct(elements as Input[]);
    return apart.length < least ? elements : apart;
  };
  const lists = fc.array(arbitraryOf(part.element), { minLength, maxLength });
  return lists.map((elements) => collect(part, withoutRepeats(elements)));
}

/** Required fields and a few others. Fewer at each level, so that a recursive schema gives a finite value. */
function objects(part: SchemaPart): PartArbitrary {
  const open = part.members.filter((one) => isOpen(one) && !alwaysFails(one));
  return fc.subarray(open, { maxLength: Math.min(open.length, part.chain.length > 6 ? 1 : 3) }).chain((chosen) => {
    const members = part.members.filter((one) => isRequired(one) || chosen.includes(one));
    return fc.tuple(...members.map(arbitraryOf)).map((values) => compose(part, members, values));
  });
}

/** The values of a part of any type and nesting, by what has been learnt so far. */
export function arbitraryOf(part: SchemaPart): PartArbitrary {
  if (part.isPinned) return part.arbitrary?.values ?? fc.constant(part.fixed);
  const ordinary = part.isLeaf ? leaves(part) : part.isCollection ? collections(part) : objects(part);
  const any = weighted([4, ordinary], [1, among(edgeValues(part))]);
  // What is likely to fail may work beside other attributes, so now and then it is let through.
  const hopeful = any.map((value) => (value !== undefined && isLikelyToFail(part, value) ? undefined : value));
  return weighted([6, hopeful], [1, any]).map((value) => (value === undefined ? ordinaryValue(part) : value));
}
