import { isInputObject, markerOf, type Input, type InputObject } from "./Input.ts";
import { mapObject } from "./mapObject.ts";

/** The input with every unknown value known. */
export function allKnown<T extends Input>(input: T): T {
  if (markerOf(input) === "$unknown") return allKnown((input as InputObject).$unknown as T);
  if (Array.isArray(input)) return input.map(allKnown) as T;
  return isInputObject(input) ? (mapObject(input as InputObject, allKnown) as T) : input;
}
