import { nounsOf } from "../../constraints/ownership/ownName.ts";
import { cached } from "../../values/cached.ts";
import { bareType } from "../../values/Schema.ts";

const words = new Map<string, string[]>();

/** The words of a type's name, less the provider's and a version. */
export function wordsOf(type: string): string[] {
  return cached(words, type, () => nounsOf(bareType(type))[0]?.split("_") ?? []);
}

/** How close two types are by their names, from 0 to 1. Providers put the service first, so the first words count most. */
export function kinship(one: string, other: string): number {
  const [a, b] = [wordsOf(one), wordsOf(other)];
  const differs = a.findIndex((word, index) => word !== b[index]);
  const [start, shared] = [differs < 0 ? a.length : differs, a.filter((word) => b.includes(word)).length];
  const [least, most] = [Math.min(a.length, b.length) || 1, Math.max(a.length, b.length) || 1];
  return (start > 0 ? 0.3 : 0) + (0.4 * start) / least + (0.2 * shared) / most + (one === other ? 0.1 : 0);
}

/** The items from the highest score down. Equals keep their order. */
export function bestFirst<T>(items: T[], score: (item: T) => number): T[] {
  const scored = items.map((item) => ({ item, score: score(item) }));
  return scored.sort((a, b) => b.score - a.score).map(({ item }) => item);
}
