import { fit } from "../../constraints/examples/fit.ts";
import { filledIn, holdsReference } from "../../constraints/places.ts";
import { roleOf } from "../../constraints/roleOf.ts";
import { isRequired } from "../../constraints/safety.ts";
import type { InputObject } from "../../values/Input.ts";
import { Adoption } from "./Adoption.ts";
import type { Seed } from "./Ground.ts";
import type { Sample } from "./Catalogue.ts";
import { bestFirst } from "./kinship.ts";
import type { Household } from "./Household.ts";

/** Some types are in hundreds of examples. */
const MAX_SEEDS = 40;

/** A type's samples, each adding something to those before it: the first as the docs have it, then those that add most. */
function variedSamples({ ground }: Household, type: string): Sample[] {
  const root = ground.rootOf(type);
  const traitsOf = ({ config }: Sample): string[] =>
    filledIn(root, fit(root, config, true)).map(({ part, value }) => {
      const isTelling =
        part.isLeaf &&
        (roleOf(part).descriptive || part.path === root.context.name) &&
        /^\S{1,30}$/.test(JSON.stringify(value));
      return isTelling ? `${part.path}=${String(value)}` : `${part.path}${holdsReference(value) ? " linked" : ""}`;
    });
  let left = ground.catalogue.samplesOf(type).map((sample) => ({ sample, traits: traitsOf(sample) }));
  const [chosen, seen] = [[] as Sample[], new Set<string>()];
  while (left.length > 0 && chosen.length < MAX_SEEDS) {
    const { sample, traits } = left.shift()!;
    chosen.push(sample);
    for (const trait of traits) seen.add(trait);
    const news = (one: (typeof left)[number]): number => one.traits.filter((trait) => !seen.has(trait)).length;
    left = bestFirst(left.filter(news), (one) => news(one) + (one.sample.example.about === type ? 100 : 0));
  }
  return chosen;
}

/**
 * What a type starts from, each made when its turn comes: its samples, and after the first of them the least of that one.
 * With no sample, it is the smallest config, with a parent for each attribute that plainly needs one.
 */
export function seedsOf(household: Household, type: string, hasExamples: boolean): (() => Seed)[] {
  const { ground } = household;
  const seedOf = (sample?: Sample) => (): Seed => new Adoption(ground, household).seed(type, sample);
  const [first, ...others] = variedSamples(household, type);
  if (!first) return hasExamples ? [] : [seedOf()];
  const root = ground.rootOf(type);
  const least = (config: InputObject): InputObject =>
    Object.fromEntries(
      Object.entries(config).filter(([name, value]) => holdsReference(value) || isRequired(root.member(name)!)),
    );
  const leastOfFirst = (): Seed => {
    const { config, after } = seedOf(first)();
    return { config: least(config), written: least(config), after };
  };
  return [seedOf(first), ...others.slice(0, 1).map(seedOf), leastOfFirst, ...others.slice(1).map(seedOf), seedOf()];
}
