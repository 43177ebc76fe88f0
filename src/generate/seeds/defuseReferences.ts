import { parseLink } from "../../config/Link.ts";
import { mapReferences } from "../../config/references.ts";
import { defuse } from "../../constraints/examples/defuse.ts";
import { filledIn, getAt, isReference, setAt } from "../../constraints/places.ts";
import { equal } from "../../values/equal.ts";
import type { Input, InputObject } from "../../values/Input.ts";
import type { Sample } from "./Catalogue.ts";
import type { Ground } from "./Ground.ts";
import { plainValueOf } from "./plainValueOf.ts";

/**
 * A sample's config with a harmless value in place of each reference to one that could do harm there. A record's target
 * is only stored, but whatever takes it as its server dials it.
 */
export function defuseReferences(ground: Ground, sample: Sample, config: InputObject): InputObject {
  const root = ground.rootOf(sample.type);
  if (root.context.validateOnly) return config;
  const spelled = mapReferences(config, ($ref): Input => {
    const { target, path } = parseLink($ref);
    const declared = ground.catalogue.declared(sample, target);
    return (declared && plainValueOf(ground, declared, path)?.value) ?? { $ref };
  });
  const safe = defuse(root, spelled);
  return filledIn(root, config)
    .filter(({ value, place }) => isReference(value) && !equal(getAt(spelled, place), getAt(safe, place)))
    .reduceRight((result, { place }) => setAt(result, place, getAt(safe, place)), config);
}
