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
function namingOf(ground: Ground, other: Sample): { other: Sample; name?: Input; reference: Input } | undefined {
  const { type, address, config } = other;
  const block = ground.blockOf(type);
  const path = block && ownName(type, block);
  if (!path) return undefined;
  const name = getAt(config, path as ConfigPlace) ?? config[kindAttribute(ground, type) ?? ""];
  return { other, name, reference: { $ref: `${address}.${formatPath(path)}` } };
}

/** A sample's config with a reference wherever it spells out the name of another object of its example, since that name will change. */
export function withSpelledParents(ground: Ground, sample: Sample, config: InputObject, others: Sample[]): InputObject {
  const root = ground.rootOf(sample.type);
  const names = others
    .flatMap((other) => namingOf(ground, other) ?? [])
    .filter(({ name }) => typeof name === "string" && name);
  return filledIn(root, config).reduce((result, { part, place, value }) => {
    if (typeof value !== "string" || part.parent?.kind === "map" || roleOf(part).descriptive) return result;
    // Examples give many things one name, so it takes more than that to mean one.
    const found = names.flatMap(({ other, name, reference }) => {
      const [isFirst, text] = [sample.after.includes(other.address), name as string];
      const isNear = part.field.isOutermost || part.path.split(/[._]/).includes(nounsOf(other.type).at(-1)!);
      const at = isFirst || isNear ? wordAt(value, text, isFirst ? "/.:@" : "/") : -1;
      const isOwn = part.path === root.context.name && !value.slice(at + text.length).startsWith("/");
      return at < 0 || isOwn ? [] : [joinParts([value.slice(0, at), reference, value.slice(at + text.length)])];
    });
    return found[0] === undefined ? result : setAt(result, place, found[0]);
  }, config);
}

/** Where a word stands in a text between separators, or -1. */
function wordAt(text: string, word: string, separators: string): number {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1))
    if ([text[at - 1], text[at + word.length]].every((next) => next === undefined || separators.includes(next)))
      return at;
  return -1;
}
