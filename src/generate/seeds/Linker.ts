import { parseLink } from "../../config/Link.ts";
import { mapReferences } from "../../config/references.ts";
import { UNIQUE } from "../../config/unique.ts";
import { PLACE } from "../../constraints/ownership/judgeOwnership.ts";
import { filledIn, isReference, setAt, type Filled } from "../../constraints/places.ts";
import type { SchemaPart } from "../../constraints/SchemaPart.ts";
import { cached } from "../../values/cached.ts";
import type { Input, InputObject } from "../../values/Input.ts";
import { formatPath } from "../../values/Path.ts";
import { Adoption } from "./Adoption.ts";
import { calledIn } from "./blame.ts";
import type { Sample } from "./Catalogue.ts";
import { donorsOf } from "./donorsOf.ts";
import type { Family, Parent } from "./Family.ts";
import type { Ground, Nursery } from "./Ground.ts";
import { bestFirst } from "./kinship.ts";
import { allowedLeads, leadsFor, STRONG, type Lead } from "./leadsFor.ts";

/** How many parents one attribute is tried with. */
const MAX_LINKS = 4;

/** Gives the attributes of one type new parents, each the likeliest that it has not had. */
export class Linker {
  readonly #ground: Ground;
  readonly #family: Family & Nursery;
  readonly #root: SchemaPart;
  /** By attribute, the donors and types that it has had, and its latest reference. */
  readonly #tried = new Map<string, Set<Sample | string>>();
  readonly #latest = new Map<string, Input>();

  constructor(ground: Ground, family: Family & Nursery, root: SchemaPart) {
    this.#ground = ground;
    this.#family = family;
    this.#root = root;
  }

  /** The config with a parent in place of each of some values that has a lead of the `least` score. Undefined if none has. */
  linked(config: InputObject, some: Filled[], least = 0, error = ""): InputObject | undefined {
    const linked = some.reduce((result, { part, place, value }) => {
      const [instead] = this.#family.referredBy(value);
      const latest = this.#latest.get(part.path);
      const leads = leadsFor(this.#ground, part, calledIn(error, value)).filter(({ score }) => score >= least);
      // What we made up for an optional attribute can be left out again, and is no reason to ask for a parent.
      if (
        !part.field.required &&
        String(value).includes(UNIQUE) &&
        !leads.some(({ type }) => this.#ground.allows(type))
      )
        return result;
      const isKnown = !instead && latest !== undefined && !this.#family.isLost(latest);
      const reference = isKnown ? latest : this.#link(result, part, leads, instead);
      return reference === undefined ? result : setAt(result, place, reference);
    }, config);
    return linked === config ? undefined : linked;
  }

  /** A place that is left out stands for a default one, which need not be there. */
  linkedDefault(config: InputObject): InputObject | undefined {
    const [ground, own] = [this.#ground, this.#root.context.type];
    const unset = this.#root.members.filter(
      (part) => part.isLeaf && PLACE.test(part.snakeName) && !part.isPinned && !(part.key in config),
    );
    const all = unset.flatMap((part) =>
      leadsFor(ground, part).flatMap((lead) => (lead.score >= STRONG && lead.type !== own ? [{ ...lead, part }] : [])),
    );
    const present = this.#family.neededBy(config).filter(({ address }) => !this.#family.isLost({ $ref: address }));
    for (const { part, type, attribute } of all) {
      const parent = present.find((one) => one.type === type);
      if (parent) return { ...config, [part.key]: { $ref: `${parent.address}.${attribute}` } };
    }
    // With a parent already, a place that is not set is seldom what is missing.
    const [best] =
      present.length > 0
        ? []
        : allowedLeads(
            ground,
            this.#family,
            bestFirst(all, ({ score }) => score),
          );
    return best && this.linked(config, [{ part: best.part, place: [best.part.key], value: null }], STRONG);
  }

  /** The config with other parents in place of those that have failed, or with holes. */
  relinked(config: InputObject): InputObject {
    const family = this.#family;
    const lost = filledIn(this.#root, config).filter(
      ({ part, value }) => (part.isLeaf || isReference(value)) && family.isLost(value),
    );
    return lost.toReversed().reduce((result, { part, place, value }) => {
      let isWhole = true;
      const relinked = mapReferences(value, ($ref, isPart) => {
        const parent = family.target($ref);
        if (!parent || !family.isLost({ $ref })) return { $ref };
        const same = { type: parent.type, attribute: formatPath(parseLink($ref).path), score: 0 };
        const others = isPart ? [] : leadsFor(this.#ground, part).filter(({ type }) => type !== same.type);
        const other = this.#link(result, part, [same, ...others], parent);
        isWhole &&= other !== undefined;
        return other ?? "";
      });
      return setAt(result, place, isWhole ? relinked : undefined);
    }, config);
  }

  #link(config: InputObject, part: SchemaPart, leads: Lead[], instead?: Parent): Input | undefined {
    const [child, tried] = [this.#root.context.type!, cached(this.#tried, part.path, () => new Set())];
    if (instead) tried.add(instead.sample ?? instead.type);
    const choices = allowedLeads(this.#ground, this.#family, leads).flatMap((lead) => {
      const donors = [...new Set([...(lead.sample ? [lead.sample] : []), ...donorsOf(this.#ground, lead.type, child)])];
      // Each further donor of a type is less likely to do what the first did not.
      return [0, 1, 2].map((rank) => ({ lead, donor: donors[rank], score: (lead.score || 5) / (1 + rank) }));
    });
    const choice = bestFirst(choices, ({ score }) => score).find(({ lead, donor }) => !tried.has(donor ?? lead.type));
    if (!choice || tried.size > MAX_LINKS) return undefined;
    const { lead, donor } = choice;
    tried.add(donor ?? lead.type);
    const present = this.#family
      .neededBy(config)
      .filter((one) => one !== instead && !this.#family.isLost({ $ref: one.address }));
    const parent = new Adoption(this.#ground, this.#family, present).parentFor(lead, child, donor, part.path);
    if (!parent) return undefined;
    this.#latest.set(part.path, { $ref: `${parent.address}.${lead.attribute}` });
    return this.#latest.get(part.path);
  }
}
