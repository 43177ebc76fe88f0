import { cached } from "./cached.ts";

/** The items by key, each group and the groups in the order of their first item. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) cached(groups, keyOf(item), (): T[] => []).push(item);
  return groups;
}
