import { parseLink } from "../../config/Link.ts";
import { defuseLeaf } from "../../constraints/examples/defuse.ts";
import { ownName } from "../../constraints/ownership/ownName.ts";
import { roleOf, singular } from "../../constraints/roleOf.ts";
import type { SchemaPart } from "../../constraints/SchemaPart.ts";
import { cached } from "../../values/cached.ts";
import { formatPath } from "../../values/Path.ts";
import { isDataSource, bareType } from "../../values/Schema.ts";
import type { Sample, Usage } from "./Catalogue.ts";
import type { Ground, Nursery } from "./Ground.ts";
import { bestFirst, kinship, wordsOf } from "./kinship.ts";
import { plainValueOf } from "./plainValueOf.ts";

/** What an attribute may refer to. */
export interface Lead {
  type: string;
  attribute: string;
  /** The object that an example has there. */
  sample?: Sample;
  score: number;
}

/** A lead with this score is worth following before anything has been refused. */
export const STRONG = 2.5;

const MAX_LEADS = 4;

/** These say nothing by themselves of what they refer to. */
const VAGUE = /^(name|id|key|value|path|type)$/;
/** Words for a place that say nothing of its kind, and so stand for one another. */
const HOLDER = /^(backend|mount|engine|store|container)$/;
const HANDLE = /_(id|name|path|arn|uuid|accessor|ref|key)$/;

/** The attribute of a type that another, of this name, would hold. */
function handleOf(ground: Ground, type: string, name: string): string | undefined {
  const block = ground.blockOf(type)!;
  const kind = HANDLE.exec(name)?.[1];
  const own = ownName(type, block);
  const likely = kind === undefined ? [] : [name, ...(kind === "name" || kind === "key" ? [] : [kind])];
  const found = likely.find(
    (one) => block.attributes[one]?.type === "string" || block.attributes[one]?.type === "number",
  );
  return found ?? (own ? formatPath(own) : block.attributes.id && "id");
}

/** False if what an example refers to is a value that could do harm in the part, such as a host. */
function isHarmless(ground: Ground, part: SchemaPart, { target, attribute }: Usage): boolean {
  const plain = target && plainValueOf(ground, target, parseLink(`${target.address}.${attribute}`).path);
  return !plain || defuseLeaf(part, plain.value) === plain.value;
}

/** Gives how much speaks for a type by its name alone: that of the attribute, its description, and what an error has called its value. */
function scorerByWords(part: SchemaPart, called?: string): (type: string) => number {
  const [owner, name] = [part.context.type!, singular(part.snakeName)];
  const stem = VAGUE.test(name) ? [] : name.replace(HANDLE, "").split("_");
  const [opening = ""] = (part.traits.description ?? "").toLowerCase().split(/\.\s/);
  const described = new Set(
    opening
      .split(/\W+/)
      .map(singular)
      .filter((word) => word !== wordsOf(owner).at(-1) && !VAGUE.test(word)),
  );
  // A data source reads what the resource of its name has made.
  const read = isDataSource(owner) && (part.path === part.context.name || name === "id") && bareType(owner);
  return (type) => {
    const [words, near] = [wordsOf(type), kinship(type, owner)];
    const [noun = "", whole] = [words.at(-1), `_${words.join("_")}`];
    const isNamed =
      part.path !== part.context.name && (noun === stem.at(-1) || (name.includes("_") && type.endsWith(`_${name}`)));
    // Many types end in one word. The attribute or its own type may say all of it.
    const isWhole = words.length === 1 || `_${stem.join("_")}`.endsWith(whole) || `${owner}_`.includes(`${whole}_`);
    const nearness = isWhole ? Math.max(near, 0.9) : near;
    if (HOLDER.test(name) && HOLDER.test(noun) && read !== type) return isWhole ? 5 + words.length : 1;
    const byName = isNamed ? (nearness < 0.3 ? 1.5 : 2.5) : 0;
    const score = byName + (described.has(noun) ? 1 : 0) + (noun === called ? 3 : 0) + (read === type ? 5 : 0);
    // What is called after a type is mostly a part of it.
    const isPart = owner.startsWith(`${type}_`) && HANDLE.test(name) && part.path !== part.context.name;
    return score && score + (isNamed || noun === called ? 4 : 1.4) * nearness + (isPart ? 3.5 : 0);
  };
}

/**
 * What the value of an attribute may be the name or ID of, likeliest first, whether or not that may be created.
 *
 * @param called The word for it in an error that says that it does not exist.
 */
export function leadsFor(ground: Ground, part: SchemaPart, called?: string): Lead[] {
  const { descriptive, named } = roleOf(part);
  if (descriptive || named?.anonymous || (part.kind !== "string" && part.kind !== "number")) return [];
  const [owner, name] = [part.context.type!, singular(part.snakeName)];
  const leads = new Map<string, Lead>();
  const add = (type: string, attribute: string | undefined, score: number, sample?: Sample): void => {
    if (!attribute || score <= 0) return;
    const lead = cached(leads, type, () => ({ type, attribute, sample, score: 0 }));
    lead.score += score;
  };
  const usages = ground.catalogue
    .usagesOf(part.name)
    .filter(
      ({ user, path, type }) =>
        ground.blockOf(type) && (!VAGUE.test(name) || (user.type === owner && path === part.path)),
    );
  for (const usage of bestFirst(usages, ({ user }) => kinship(user.type, owner))) {
    const { user, type, attribute, target } = usage;
    const near = kinship(user.type, owner);
    if (!leads.has(type) && isHarmless(ground, part, usage))
      add(type, attribute, user.type === owner ? 12 : near < 0.3 ? 1 + near : 2.5 + 5 * near, target);
  }
  if (part.kind === "number" && !roleOf(part).naming) return [...leads.values()];
  const scoreOf = scorerByWords(part, called && singular(called));
  for (const type of ground.types) {
    const score = scoreOf(type);
    if (score > 0 && (type !== owner || part.path !== part.context.name))
      add(type, handleOf(ground, type, name), score);
  }
  return bestFirst([...leads.values()], ({ score }) => score);
}

/** Those whose type may be made. If there is none, the likeliest is noted as lacking. */
export function allowedLeads<T extends Pick<Lead, "type">>(
  ground: Ground,
  nursery: Pick<Nursery, "lacks">,
  leads: T[],
): T[] {
  const allowed = leads.filter(({ type }) => ground.allows(type));
  if (leads[0] && allowed.length === 0) nursery.lacks(leads[0].type);
  return allowed.slice(0, MAX_LEADS);
}

/** The required attribute that says which kind of thing an object of the type is. */
export function kindAttribute(ground: Ground, type: string): string | undefined {
  return ["type", "kind"].find((name) => ground.blockOf(type)!.attributes[name]?.required);
}
