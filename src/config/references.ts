import { leavesOf, mapLeaves, markerOf, type Input, type InputObject } from "../values/Input.ts";
import { joinParts, partsOf } from "./variables.ts";

// These are for inputs whose only expressions are those that a step may lay over a config.

/** The address that a `$ref` spells, if the leaf is one. */
export function referenceOf(leaf: Input): string | undefined {
  return markerOf(leaf) === "$ref" ? String((leaf as InputObject).$ref) : undefined;
}

/** The addresses that an input's references spell. */
export function referencesIn(input: Input): string[] {
  return leavesOf(input).flatMap((leaf) => partsOf(leaf).flatMap((part) => referenceOf(part) ?? []));
}

/** The input with each reference replaced. Null takes the place of the whole text that one is part of. */
export function mapReferences<T extends Input>(input: T, replace: (address: string) => Input): T {
  return mapLeaves(input, (leaf) => {
    const parts = partsOf(leaf).map((part) => (referenceOf(part) === undefined ? part : replace(referenceOf(part)!)));
    return parts.length === 1 ? parts[0]! : parts.includes(null) ? null : joinParts(parts);
  }) as T;
}
