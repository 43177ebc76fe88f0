import type { Configuration } from "../../config/Configuration.ts";
import { parseLink } from "../../config/Link.ts";
import { nameOf } from "../../config/NodeName.ts";
import { referenceOf } from "../../config/references.ts";
import { getAt } from "../../constraints/places.ts";
import type { Manual } from "../../repository/Manual.ts";
import type { Input } from "../../values/Input.ts";
import { stepKey } from "../../values/Path.ts";
import { bareType } from "../../values/Schema.ts";

/** References may go round in a circle. */
const MAX_HOPS = 8;

/**
 * A concrete value in place of a reference, for a config that is only validated: the literal that the example gives the
 * attribute, or for an ID the one with which the docs import such an object.
 */
export function standInFor(manual: Manual, configuration: Configuration, reference: string): Input | undefined {
  let next: string | undefined = reference;
  for (let hop = 0; next !== undefined && hop < MAX_HOPS; hop++) {
    const { target, path } = parseLink(next);
    const value: Input = getAt(configuration[target]?.config ?? {}, path.map(stepKey)) ?? null;
    if (value === null) return path.join() === "id" ? manual.importIds.get(bareType(nameOf(target).type)) : undefined;
    if (typeof value !== "object") return value;
    next = referenceOf(value);
  }
  return undefined;
}
