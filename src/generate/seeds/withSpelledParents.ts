import { joinParts } from "../../config/variables.ts";
import { nounsOf, ownName } from "../../constraints/ownership/ownName.ts";
import { filledIn, getAt, setAt, type ConfigPlace } from "../../constraints/places.ts";
import { roleOf } from "../../constraints/roleOf.ts";
import type { Input, InputObject } from "../../values/Input.ts";
import { formatPath } from "../../values/Path.ts";
import type { Sample } from "./Catalogue.ts";
import type { Ground } from "./Ground.ts";
import { kindAttribute } from "./leadsFor.ts";

/** The name that an example gives an object, and a reference to it. One with no name is called after its kind. */
function namingOf(
  ground: Ground,
  { type, address, config }: Sample,
): { name: Input | undefined; reference: Input } | undefined {
  const block = ground.blockOf(type);
  const path = block && ownName(type, block);
  if (!path) return undefined;
  const name = getAt(config, path as ConfigPlace) ?? config[kindAttribute(ground, type) ?? ""];
  return { name, reference: { $ref: `${address}.${formatPath(path)}` } };
}

/** A sample's config with a reference wherever it spells out the name of another object of its example, since that name will change. */
export function withSpelledParents(ground: Ground, sample: Sample, config: InputObject, others: Sample[]): InputObject {
  const root = ground.rootOf(sample.type);
  return filledIn(root, config).reduce((result, { part, place, value }) => {
    if (typeof value !== "string" || part.parent?.kind === "map" || roleOf(part).descriptive) return result;
    const words = value.split("/");
    const where = `_${part.path.replaceAll(".", "_")}_`;
    const parts = words.map((word, index) => {
      // Examples give many things one name.
      const isMeant = (other: Sample): boolean =>
        !(part.path === root.context.name && index === words.length - 1) &&
        (part.isOutermost ||
          part.field.isOutermost ||
          sample.after.includes(other.address) ||
          where.includes(`_${nounsOf(other.type).at(-1)}_`));
      const named = others.filter(isMeant).map((other) => namingOf(ground, other));
      return named.find((one) => one?.name === word)?.reference ?? word;
    });
    if (parts.every((one) => typeof one === "string")) return result;
    const joined = parts.flatMap((one, index) => (index > 0 ? ["/", one] : [one]));
    const merged = joined.reduce<Input[]>((all, one) => {
      const last = all.at(-1);
      return typeof one === "string" && typeof last === "string" ? all.with(-1, last + one) : [...all, one];
    }, []);
    return setAt(result, place, joinParts(merged));
  }, config);
}
