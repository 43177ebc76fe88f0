import { allKnown } from "../../values/allKnown.ts";
import { equal } from "../../values/equal.ts";
import { isInputObject, leavesOf, type Input, type InputObject } from "../../values/Input.ts";
import type { LocatedDiagnostic } from "../locateDiagnostic.ts";
import { isViable } from "../leafValues.ts";
import { ordinaryValue, put } from "../ordinaryValue.ts";
import { entriesOf, filledIn, getAt, placesOf, startsWith, type ConfigPlace, type Filled } from "../places.ts";
import { fieldsOf } from "../reading/followField.ts";
import type { SchemaPart } from "../SchemaPart.ts";
import { scopeOf, type Rule } from "./Rule.ts";

const MAX_PAIRS = 50;
const MUST_MATCH = /(not|must|should|to) (match|equal|be (equal|the same|identical|a subset of))|mismatch/i;

const isMap = (part: SchemaPart): boolean => part.kind === "map" && part.element.isLeaf;

const isSelector = ({ path }: SchemaPart): boolean => /selector|match/.test(path);

/** A selector may have fewer entries than what it selects. */
function agree(one: Omit<Filled, "place">, other: Omit<Filled, "place">): boolean {
  const selects = ({ part, value }: typeof one, many: Input): boolean =>
    isSelector(part) &&
    isInputObject(many) &&
    entriesOf(value).length > 0 &&
    entriesOf(value).every(([key, entry]) => equal(many[key], entry));
  return equal(one.value, other.value) || selects(one, other.value) || selects(other, one.value);
}

/** Two attributes whose values go together, such as a selector and the labels that it selects. */
export class Agreement implements Rule {
  readonly key: string;
  readonly parts: [SchemaPart, SchemaPart];
  /** The provider has said so. Then one is not set without the other, unless it is what a selector selects. */
  readonly #isStated: boolean;

  constructor(parts: [SchemaPart, SchemaPart], isStated = false) {
    this.key = ["agree", ...parts.map(({ path }) => path).sort()].join(" ");
    this.parts = parts;
    this.#isStated = isStated;
  }

  /** They are in one block, which makes it likelier that they are equal for a reason. */
  get isClose(): boolean {
    return scopeOf(this.parts).parent !== undefined;
  }

  isBrokenBy(config: InputObject): boolean {
    const places = this.parts.map((part) => placesOf(config, part));
    // Of several blocks, it is not known which go together.
    if (places.some(({ length }) => length > 1)) return false;
    const [one, other] = this.parts.flatMap((part, index) =>
      (places[index] ?? []).map((place) => ({ part, value: allKnown(getAt(config, place) as Input) })),
    );
    if (one && other) return !agree(one, other);
    return this.#isStated && one !== undefined && (isSelector(one.part) || !this.parts.some(isSelector));
  }

  settle(config: InputObject, keep: ConfigPlace[]): InputObject {
    if (!this.isBrokenBy(config)) return config;
    const rank = (part: SchemaPart): number => {
      const [place] = placesOf(config, part);
      if (!place || (isMap(part) && entriesOf(getAt(config, place)).length === 0)) return 0;
      return part.isPinned ? 3 : keep.some((kept) => startsWith(kept, place) || startsWith(place, kept)) ? 2 : 1;
    };
    const [leader, follower] = this.parts.toSorted((a, b) => rank(b) - rank(a)) as [SchemaPart, SchemaPart];
    const place = placesOf(config, leader)[0] ?? [];
    const value = rank(leader) > 0 ? getAt(config, place) : ordinaryValue(leader);
    // What is safe for one of them need not be for the other.
    const suits = (one: Input | undefined): boolean =>
      one !== undefined &&
      this.parts.every((part) => leavesOf(one).every((leaf) => isViable(isMap(part) ? part.element : part, leaf)));
    const shared = [value, ...placesOf(config, follower).map((at) => getAt(config, at))].find(suits);
    if (shared === undefined) return config;
    return this.parts.reduce(
      (result, part) => put(result, part, placesOf(result, part)[0] ?? place, allKnown(shared)),
      config,
    );
  }
}

/** The pairs of attributes to which an example gives the same text, or the same map. */
export function agreementsIn(root: SchemaPart, example: InputObject): Agreement[] {
  const isGiven = (part: SchemaPart, value: Input): boolean =>
    isMap(part)
      ? entriesOf(value).some(([, one]) => part.element.facts.examples.includes(one))
      : typeof value === "string" && value.length > 2 && part.facts.examples.includes(value);
  const given = filledIn(root, example).filter(({ part, value }) => part.isField && isGiven(part, value));
  const pairs = given.flatMap((one, index) =>
    given
      .slice(index + 1)
      .filter((other) => other.part !== one.part && agree(one, other))
      .map(({ part }) => new Agreement([one.part, part])),
  );
  return pairs.slice(0, MAX_PAIRS);
}

/** The two attributes that a diagnostic says must match. A block stands for the one map in it. */
export function readAgreement({ text, named }: LocatedDiagnostic): Agreement | undefined {
  const [first, ...others] = (MUST_MATCH.test(text) ? named : []).flatMap((part) => {
    const maps = fieldsOf(part).filter(isMap);
    return part.isLeaf || isMap(part) ? [part] : maps.length === 1 ? maps : [];
  });
  const second = others.find((part) => part !== first && part.kind === first?.kind);
  return first && second && new Agreement([first, second], true);
}
