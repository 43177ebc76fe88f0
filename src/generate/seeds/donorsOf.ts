import { referencesIn } from "../../config/references.ts";
import { parseLink } from "../../config/Link.ts";
import { nameOf } from "../../config/NodeName.ts";
import type { Sample } from "./Catalogue.ts";
import type { Ground } from "./Ground.ts";
import { bestFirst, kinship, wordsOf } from "./kinship.ts";

/** The types that a sample refers to or comes after. */
export function parentTypesOf({ config, after }: Sample): string[] {
  return [...referencesIn(config).map((one) => parseLink(one).target), ...after].map((one) => nameOf(one).type);
}

/** The samples of a type, likeliest first to suit a child: those that its kin live in, and those that name its kind. */
export function donorsOf({ catalogue }: Ground, type: string, child: string): Sample[] {
  const words = wordsOf(child);
  return bestFirst(catalogue.samplesOf(type), (sample) => {
    const kin = Math.max(0, ...sample.users.map((user) => kinship(user.type, child)));
    const isOfKind = Object.values(sample.config).some((value) => words.includes(value as string));
    const parents = parentTypesOf(sample);
    return (
      2 * kin +
      Number(isOfKind) -
      0.1 * parents.length -
      0.02 * Object.keys(sample.config).length -
      (parents.includes(child) ? 3 : 0)
    );
  });
}

/**
 * Samples that may set up what a child's parents still lack, such as the first key of a store: other things that examples
 * put in the same kind of parent. Those that examples make first, and those that the error speaks of, are likeliest.
 */
export function companionsOf(ground: Ground, child: string, parents: string[], error: string): Sample[] {
  const said = new Set(error.toLowerCase().split(/[^a-z]+/));
  const types = ground.types.filter((type) => type !== child && !parents.includes(type) && kinship(type, child) >= 0.3);
  const candidates = types.flatMap((type) => {
    const all = ground.catalogue.samplesOf(type);
    const fitting = all.filter(
      (one) => parentTypesOf(one).length > 0 && parentTypesOf(one).every((other) => parents.includes(other)),
    );
    const words = [
      ...wordsOf(type).filter((word) => !wordsOf(child).includes(word)),
      ...Object.keys(ground.blockOf(type)!.attributes).flatMap((name) => name.split("_")),
    ];
    const mentions = new Set(words.filter((word) => said.has(word))).size;
    const score = Math.log2(1 + all.flatMap(({ users }) => users).length) + 0.3 * mentions;
    return fitting.slice(0, 1).map((sample) => ({ sample, score }));
  });
  return bestFirst(candidates, ({ score }) => score).map(({ sample }) => sample);
}
