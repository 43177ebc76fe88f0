import type { InputObject } from "../../values/Input.ts";
import { isViable } from "../leafValues.ts";
import type { LocatedDiagnostic } from "../locateDiagnostic.ts";
import { put, valueFor } from "../ordinaryValue.ts";
import { known, placesOf, type ConfigPlace } from "../places.ts";
import { isKept, type Rule } from "./Rule.ts";

const COMPARES =
  /(not|n't)?(?: \w+)? (?:(greater|more|larger|longer|higher)|less|smaller|shorter|lower) than( or equal)?/i;

/** The rule that one number is above another, if a diagnostic compares just two. */
export function readOrder({ text, named }: LocatedDiagnostic): Rule | undefined {
  const [match, numbers] = [COMPARES.exec(text), named.filter(({ kind }) => kind === "number")];
  if (!match || numbers.length !== 2 || !/must|should|cannot|can't|may not/i.test(text)) return undefined;
  const [, not, greater, orEqual] = match;
  const [high, low] = Boolean(not) === Boolean(greater) ? numbers.toReversed() : numbers;
  const gap = Boolean(not) === Boolean(orEqual) ? 1 : 0;
  if (!high || !low) return undefined;

  const mend = (config: InputObject, near: ConfigPlace, keep: ConfigPlace[]): InputObject => {
    const [upper, lower] = [high, low].map((part) => known(valueFor(config, part, near)));
    if (typeof upper !== "number" || typeof lower !== "number" || upper >= lower + gap) return config;
    const stays = high.isPinned || (isKept(config, high, near, keep) && !isKept(config, low, near, keep));
    const [part, value] = stays ? [low, upper - gap] : [high, lower + gap];
    return isViable(part, value) ? put(config, part, near, value) : config;
  };
  return {
    key: `order ${high.path} ${low.path}`,
    settle: (config, keep) => placesOf(config, high).reduce((result, near) => mend(result, near, keep), config),
  };
}
