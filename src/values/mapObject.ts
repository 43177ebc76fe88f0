/** A plain object with the same keys and mapped values. The keys must be escaped. */
export function mapObject<A, B>(
  object: { readonly [key: string]: A },
  map: (value: A, key: string) => B,
): Record<string, B> {
  const mapped: Record<string, B> = {};
  for (const key in object) mapped[key] = map(object[key] as A, key);
  return mapped;
}
