/** The first `count` items, then one that says how many more there are. */
export function atMost(items: string[], count: number): string[] {
  return items.length > count + 1 ? [...items.slice(0, count), `… and ${items.length - count} more`] : items;
}
