import picomatch from "picomatch";
import { nodesOf } from "../config/Case.ts";
import { nameOf } from "../config/NodeName.ts";
import type { NamedCase } from "../config/readCases.ts";
import type { Division, Share } from "./divideCheck.ts";
import type { Prepared } from "./prepare.ts";
import { namesTypes } from "./selectTypes.ts";
import { parentTypes, typeOfCase } from "./typesToCheck.ts";

/** What one real side is to check at a time. */
export interface Portion extends Prepared {
  /** How many types the whole check has. */
  among?: number;
  /** The types that may be made as parents. */
  allowed?: string[];
  /** The user has not said which types. */
  unnamed?: boolean;
}

export function typesIn({ sequence }: NamedCase): string[] {
  return nodesOf(sequence).map(([address]) => nameOf(address).type);
}

/** A share's part in some of its `types`. They get the same sequences and time whether or not the others are with them. */
export function portionOf(prepared: Prepared, { shares }: Division, share: Share, types: string[]): Portion {
  const { options } = prepared;
  const [selected, all] = [new Set(share.types), shares.flatMap((one) => one.types)];
  const serves = (glob: string, { has }: Share): boolean =>
    glob !== "" && has.some((type) => picomatch.isMatch(type, glob));
  // Options for what no side has are a mistake, which is reported where they are read.
  const hints = Object.entries(options.types ?? {}).filter(
    ([glob]) => serves(glob, share) || !shares.some((other) => serves(glob, other)),
  );
  return {
    ...prepared,
    ...(share.isNew && { candidate: undefined, wholeProvider: false }),
    unnamed: !namesTypes(options.resources),
    allowed: parentTypes(options, [...new Set(shares.flatMap(({ has }) => has))], all),
    among: new Set(all).size,
    cases: share.cases.filter(({ sequence }) => types.includes(typeOfCase(sequence, selected) as string)),
    options: {
      ...options,
      ...(share.isNew && { shadow: undefined }),
      resources: types,
      types: Object.fromEntries(hints),
      timeBudget: options.timeBudget && (options.timeBudget * types.length) / all.length,
    },
  };
}
