import { canonicalText } from "../values/makeSet.ts";
import { hasUnknown, isObject, member, type Value } from "../values/Value.ts";

/**
 * True if each earlier element could have become some later one, and each later one could have come from some earlier
 * one. This is not a one-to-one matching. `exact` names attributes that must be equal wherever they were known, which
 * spares comparing every pair.
 */
export function setsCorrelate(
  earlier: Value[],
  later: Value[],
  exact: string[] | undefined,
  compatible: (earlier: Value, later: Value) => boolean,
): boolean {
  const indexes = new Map<string, Map<string, number[]>>();
  const candidatesFor = (element: Value): number[] => {
    const names = isObject(element) ? exact?.filter((name) => !hasUnknown(member(element, name))) : undefined;
    const whole = !exact && !hasUnknown(element);
    const keyOf = (value: Value): string =>
      canonicalText(whole ? value : (names ?? []).map((name) => member(value, name)));
    const shape = whole ? "*" : String(names ?? "");
    let index = indexes.get(shape);
    if (!index) {
      indexes.set(shape, (index = new Map<string, number[]>()));
      for (const [position, value] of later.entries()) {
        const key = keyOf(value);
        if (!index.get(key)?.push(position)) index.set(key, [position]);
      }
    }
    return index.get(keyOf(element)) ?? [];
  };

  const explained = new Set<number>();
  const seen = new Set<string>();
  for (const element of earlier) {
    // Elements that hold unknowns can be alike.
    if (seen.size === seen.add(JSON.stringify(element)).size) continue;
    let became = false;
    for (const position of candidatesFor(element)) {
      if ((became && explained.has(position)) || !compatible(element, later[position] as Value)) continue;
      became = true;
      explained.add(position);
    }
    if (!became) return false;
  }
  return explained.size === later.length;
}
