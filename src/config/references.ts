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

/** The input with each reference replaced. What takes the place of one that `isPart` of a text must be text too. */
export function mapReferences<T extends Input>(input: T, replace: (address: string, isPart: boolean) => Input): T {
  return mapLeaves(input, (leaf) => {
    const isText = partsOf(leaf).length > 1;
    const parts = partsOf(leaf).map((part) =>
      referenceOf(part) === undefined ? part : replace(referenceOf(part)!, isText),
    );
    return isText ? joinParts(parts) : parts[0]!;
  }) as T;
}
