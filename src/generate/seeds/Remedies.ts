import { parseLink } from "../../config/Link.ts";
import { mapReferences, referenceOf } from "../../config/references.ts";
import { withPlaceholderIn } from "../../constraints/examples/withOwnName.ts";
import { quotes } from "../../constraints/locateDiagnostic.ts";
import { filledIn, isReference, setAt, type Filled } from "../../constraints/places.ts";
import { isIdentifying } from "../../constraints/safety.ts";
import type { SchemaPart } from "../../constraints/SchemaPart.ts";
import { saysAbsent, saysLacking, saysTaken } from "../../driver/errorWords.ts";
import { cached } from "../../values/cached.ts";
import { equal } from "../../values/equal.ts";
import type { Input, InputObject } from "../../values/Input.ts";
import { formatPath } from "../../values/Path.ts";
import { Adoption, isNameLike, type Nursery } from "./Adoption.ts";
import type { Sample } from "./Catalogue.ts";
import { companionsOf, donorsOf } from "./donorsOf.ts";
import type { Family, Parent } from "./Family.ts";
import type { Ground } from "./Ground.ts";
import { bestFirst } from "./kinship.ts";
import { leadsFor, STRONG, type Lead } from "./leadsFor.ts";

/** How many parents one attribute is tried with, and how many companions one type. */
const MAX_LINKS = 3;
const MAX_COMPANIONS = 3;

/** True if a text has a value as a word of its own. */
function mentions(text: string, value: Input): boolean {
  return quotes(text, value) || (String(value).length > 2 && text.split(/[\s"'`/,:;()[\]]+/).includes(String(value)));
}

/** The word that an error puts in front of a value, as in `role "a" does not exist`. */
function calledIn(text: string, value: Input): string | undefined {
  const index = text.search(/not ?found|exist|unknown|no such/i) < 0 ? -1 : text.lastIndexOf(String(value));
  return /([a-z]+)(?: (?:name|id))?[\s:"'`\\]+$/i.exec(text.slice(0, Math.max(0, index)))?.[1]?.toLowerCase();
}

/** Answers the refusals of one type that no other value would: with a parent, a companion or the placeholder. */
export class Remedies {
  readonly #ground: Ground;
  readonly #family: Family;
  readonly #nursery: Nursery;
  readonly #root: SchemaPart;
  /** The parents that are to come first. It is the search's own list. */
  readonly #after: Parent[];
  /** By attribute, the donors and types that it has had. */
  readonly #tried = new Map<string, Set<Sample | string>>();
  readonly #companions: Sample[] = [];
  /** The latest companion, and the error that it was to mend. */
  #onTrial?: { parent: Parent; error: string };

  constructor(ground: Ground, family: Family, nursery: Nursery, type: string, after: Parent[]) {
    this.#ground = ground;
    this.#family = family;
    this.#nursery = nursery;
    this.#root = ground.rootOf(type);
    this.#after = after;
  }

  /** For a config that the guard has held back. */
  forDoubt(config: InputObject, doubt: string): InputObject | undefined {
    const literals = this.#literals(config).filter(({ part }) => part.field.isOutermost);
    const named = literals.filter(({ part }) => new RegExp(`\\b${part.path}\\b`).test(doubt));
    const required = literals.filter(({ part }) => part.field.required && isIdentifying(part));
    return (
      this.#linked(config, literals, "", STRONG) ??
      this.#linkedDefault(config) ??
      this.#prefixed(config, named) ??
      this.#prefixed(config, required)
    );
  }

  /** For a config that has been refused while none has been created. */
  forRefusal(config: InputObject, error: string): InputObject | undefined {
    if (this.#onTrial?.error === error) this.#after.splice(this.#after.indexOf(this.#onTrial.parent), 1);
    this.#onTrial = undefined;
    const literals = this.#literals(config);
    const quoted = literals.filter(({ value }) => mentions(error, value));
    if (!saysLacking(error)) return saysTaken(error) ? this.#prefixed(config, quoted) : undefined;
    const outer = literals.filter(({ part }) => part.field.isOutermost);
    const references = filledIn(this.#root, config).filter(({ value }) => referenceOf(value) !== undefined);
    const moved = (): InputObject | undefined => this.#linked(config, references.slice(0, 1), "", 0);
    return (
      this.forAbsent(config, error) ??
      this.#linked(config, outer, "", STRONG) ??
      (references.length === 0 ? this.#linkedDefault(config) : undefined) ??
      (saysAbsent(error) ? moved() : undefined) ??
      this.#accompanied(config, error) ??
      this.#linked(config, outer, "", 0)
    );
  }

  /** For an error that quotes a value as the name of something that is not there. */
  forAbsent(config: InputObject, error: string): InputObject | undefined {
    const isBlamed = ({ part, value }: Filled): boolean =>
      mentions(error, value) || (part.name.includes("_") && error.includes(part.name));
    return saysLacking(error) ? this.#linked(config, this.#literals(config).filter(isBlamed), error, 0) : undefined;
  }

  /** True for an error that quotes the object's own name as that of something which is not there. */
  missesOwnName(config: InputObject, error: string): boolean {
    const own = this.#literals(config).filter(({ part }) => part.path === this.#root.context.name);
    return saysLacking(error) && own.some(({ value }) => mentions(error, value));
  }

  /** The config with other parents in place of those that have failed, or with holes. */
  forOrphan(config: InputObject): InputObject {
    const isLost = (input: Input): boolean => this.#family.neededBy(input).some(({ status }) => status === "failed");
    const lost = filledIn(this.#root, config).filter(
      ({ part, value }) => (part.isLeaf || isReference(value)) && isLost(value),
    );
    return lost.toReversed().reduce((result, { part, place, value }) => {
      let isWhole = true;
      const relinked = mapReferences(value, (reference, isPart) => {
        const parent = this.#family.target(reference);
        if (!parent || !isLost({ $ref: reference })) return { $ref: reference };
        const same = { type: parent.type, attribute: formatPath(parseLink(reference).path), score: 0 };
        const other = this.#link(result, part, [same, ...(isPart ? [] : leadsFor(this.#ground, part))], parent);
        isWhole &&= other !== undefined;
        return other ?? "";
      });
      return setAt(result, place, isWhole ? relinked : undefined);
    }, config);
  }

  /** The values that could name another object. The object's own name does so only if its description says it. */
  #literals(config: InputObject): Filled[] {
    return filledIn(this.#root, config).filter(({ part, value }) => part.isLeaf && isNameLike(value));
  }

  #linked(config: InputObject, some: Filled[], error: string, least: number): InputObject | undefined {
    const linked = some.reduce((result, { part, place, value }) => {
      const isOwn = part.path === this.#root.context.name;
      const leads = leadsFor(this.#ground, part, calledIn(error, value)).filter(
        ({ score }) => score >= Math.max(least, isOwn ? 1.5 : 0),
      );
      const reference = this.#link(result, part, leads, this.#family.referredBy(value)[0]);
      return reference === undefined ? result : setAt(result, place, reference);
    }, config);
    return linked === config ? undefined : linked;
  }

  /** An attribute that is left out may stand for a default object, which need not be there. */
  #linkedDefault(config: InputObject): InputObject | undefined {
    const unset = this.#root.members.filter((part) => part.isLeaf && !(part.key in config));
    const scoreOf = (part: SchemaPart): number =>
      leadsFor(this.#ground, part).find(({ type }) => this.#ground.allows(type) && type !== part.context.type)?.score ??
      0;
    const [part] = bestFirst(
      unset.filter((one) => scoreOf(one) >= 2),
      scoreOf,
    );
    return part && this.#linked(config, [{ part, place: [part.key], value: null }], "", 2);
  }

  /** A reference to a new parent, by the first lead and donor that the attribute has not had. */
  #link(config: InputObject, part: SchemaPart, leads: Lead[], instead?: Parent): Input | undefined {
    const [child, tried] = [this.#root.context.type!, cached(this.#tried, part.path, () => new Set())];
    if (instead) tried.add(instead.sample ?? instead.type);
    if (leads[0] && !this.#ground.allows(leads[0].type)) this.#nursery.lacks(leads[0].type);
    const allowed = leads.filter(({ type }) => this.#ground.allows(type));
    // Another type says more than another donor does.
    const choices = [0, 1].flatMap((rank) =>
      allowed.slice(0, 3).map((lead) => {
        const donors = new Set([...(lead.sample ? [lead.sample] : []), ...donorsOf(this.#ground, lead.type, child)]);
        return { lead, donor: [...donors][rank] };
      }),
    );
    const choice = tried.size < MAX_LINKS && choices.find(({ lead, donor }) => !tried.has(donor ?? lead.type));
    if (!choice) return undefined;
    const { lead, donor } = choice;
    tried.add(donor ?? lead.type);
    const present = this.#family.neededBy(config).filter((one) => one !== instead && one.status !== "failed");
    const parent = new Adoption(this.#ground, this.#nursery, present).parentFor(lead, child, donor, part.path);
    return parent && { $ref: `${parent.address}.${lead.attribute}` };
  }

  #accompanied(config: InputObject, error: string): InputObject | undefined {
    const [child, present] = [this.#root.context.type!, this.#family.neededBy(config, this.#after)];
    const all = companionsOf(
      this.#ground,
      child,
      present.map(({ type }) => type),
      error,
    );
    if (all[0] && !this.#ground.allows(all[0].type)) this.#nursery.lacks(all[0].type);
    const sample = all.find((one) => this.#ground.allows(one.type) && !this.#companions.includes(one));
    if (!sample || this.#companions.push(sample) > MAX_COMPANIONS) return undefined;
    const parent = new Adoption(this.#ground, this.#nursery, present).parentFor(sample, child, sample, "companion");
    if (!parent) return undefined;
    this.#after.push(parent);
    this.#onTrial = { parent, error };
    return config;
  }

  #prefixed(config: InputObject, some: Filled[]): InputObject | undefined {
    const texts = some.filter(({ value }) => typeof value === "string");
    const prefixed = texts.reduce(
      (result, { place, value }) => setAt(result, place, withPlaceholderIn(value as string)),
      config,
    );
    return equal(prefixed, config) ? undefined : prefixed;
  }
}
