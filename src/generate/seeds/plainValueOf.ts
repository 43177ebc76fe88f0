import { defuse } from "../../constraints/examples/defuse.ts";
import { fit } from "../../constraints/examples/fit.ts";
import { filledIn } from "../../constraints/places.ts";
import { equal } from "../../values/equal.ts";
import type { Input, InputObject } from "../../values/Input.ts";
import { stepKey, type Path } from "../../values/Path.ts";
import type { Sample } from "./Catalogue.ts";
import type { Ground } from "./Ground.ts";

/**
 * What a sample spells out at a path, unless that is its name. Such a value stays true without the object, and a label
 * is no reason to make one.
 */
export function plainValueOf(
  ground: Ground,
  { type, config }: Sample,
  path: Path,
): { value: Input; isLabel: boolean } | undefined {
  if (!ground.blockOf(type)) return undefined;
  const root = ground.rootOf(type);
  const safe = defuse(root, (fit(root, config, true) ?? {}) as InputObject);
  const found = filledIn(root, safe).find(({ place }) => equal(place, path.map(stepKey)));
  if (!found || typeof found.value === "object" || found.part.path === root.context.name) return undefined;
  return { value: found.value, isLabel: found.part.parent?.kind === "map" };
}
