import { parseLink } from "../../config/Link.ts";
import { nameOf } from "../../config/NodeName.ts";
import { mapReferences } from "../../config/references.ts";
import { UNIQUE } from "../../config/unique.ts";
import { defuse } from "../../constraints/examples/defuse.ts";
import { fit } from "../../constraints/examples/fit.ts";
import { withOwnName } from "../../constraints/examples/withOwnName.ts";
import { PLACE } from "../../constraints/ownership/judgeOwnership.ts";
import { filledIn, holdsReference, setAt } from "../../constraints/places.ts";
import type { SchemaPart } from "../../constraints/SchemaPart.ts";
import type { Input, InputObject } from "../../values/Input.ts";
import { formatPath, type Path } from "../../values/Path.ts";
import { typeAt } from "../../values/typeAt.ts";
import { standInFor } from "../dictionary/standInFor.ts";
import type { Sample } from "./Catalogue.ts";
import { donorsOf } from "./donorsOf.ts";
import type { Parent } from "./Family.ts";
import type { Ground, Nursery, Seed } from "./Ground.ts";
import { kinship, wordsOf } from "./kinship.ts";
import { allowedLeads, kindAttribute, leadsFor, STRONG, type Lead } from "./leadsFor.ts";
import { plainValueOf } from "./plainValueOf.ts";
import { withSpelledParents } from "./withSpelledParents.ts";

/** How long a line of parents may be, and how many one seed may bring. */
const MAX_DEPTH = 6;
const MAX_PARENTS = 16;

/** True for a value that could be the name or ID of something. */
export function isNameLike(value: Input | undefined): value is string | number {
  return (
    typeof value === "number" || (typeof value === "string" && /^[^\s{"]{1,200}$/.test(value.replaceAll(UNIQUE, "a")))
  );
}

/** The user's `values` go before whatever an example has there. */
function withoutPinned(root: SchemaPart, config: InputObject): InputObject {
  const pinned = filledIn(root, config).filter(({ part }) => part.isPinned && !part.parent!.isPinned);
  return pinned.reduce((result, { place }) => setAt(result, place, undefined), config);
}

/** Makes one seed of a sample, and parents of what it refers to. Whatever leads nowhere is a hole for the generator to fill. */
export class Adoption {
  readonly #ground: Ground;
  readonly #nursery: Nursery;
  readonly #bySample = new Map<Sample | string, Parent | undefined>();
  /** By type, the parents that a sample from another example takes in place of its own. */
  readonly #present: Map<string, Parent>;
  readonly #open: (Sample | undefined)[] = [];
  #raised = 0;

  /** @param present Parents that the config has already. */
  constructor(ground: Ground, nursery: Nursery, present: Parent[] = []) {
    this.#ground = ground;
    this.#nursery = nursery;
    this.#present = new Map(present.map((parent) => [parent.type, parent]));
  }

  /** @param isBorrowed The sample is from another example than the rest, so it shares their parents. */
  seed(type: string, sample?: Sample, { isBorrowed = false, given = {} as InputObject } = {}): Seed {
    const [ground, root] = [this.#ground, this.#ground.rootOf(type)];
    this.#open.push(sample);
    let config = given;
    let after: Parent[] = [];
    if (sample) {
      const others = ground.catalogue.beside(sample).filter((one) => !this.#open.includes(one));
      const fitted = withoutPinned(root, (fit(root, sample.config, true) ?? {}) as InputObject);
      const spelled = withSpelledParents(ground, sample, defuse(root, fitted), others);
      const linked = mapReferences(
        spelled,
        (text, isPart) => this.#follow(sample, text, isBorrowed) ?? (isPart ? UNIQUE : null),
      );
      config = fit(root, linked, true) as InputObject;
      after = sample.after.flatMap(
        (address) => this.#parentAt(sample, address, isBorrowed || !ground.catalogue.declared(sample, address)) ?? [],
      );
    }
    // Looking for parents takes long in a large provider, and none is made for a config that is only validated.
    const written = (root.context.validateOnly ? [] : root.members.filter((part) => !part.isPinned)).reduce(
      (result, part) => this.#withRequiredParent(part, isBorrowed ? this.#inSamePlace(part, result) : result),
      config,
    );
    this.#open.pop();
    return { config: withOwnName(root, written), written, after };
  }

  /** A parent for a lead, from one of its donors or from nothing. */
  parentFor({ type }: Pick<Lead, "type">, child: string, donor: Sample | undefined, role: string): Parent | undefined {
    const kind = !donor && kindAttribute(this.#ground, type);
    return this.#raise(type, donor, role, { isBorrowed: true, given: kind ? { [kind]: wordsOf(child)[0]! } : {} });
  }

  /** A borrowed sample goes where the rest of the config is. */
  #inSamePlace(part: SchemaPart, config: InputObject): InputObject {
    if (!PLACE.test(part.snakeName) || part.kind !== "string" || holdsReference(config[part.key])) return config;
    const lead = leadsFor(this.#ground, part).find(({ type, score }) => score >= STRONG && this.#present.has(type));
    if (!lead || lead.type === part.context.type) return config;
    return { ...config, [part.key]: { $ref: `${this.#present.get(lead.type)!.address}.${lead.attribute}` } };
  }

  /** An attribute that must be set, and that plainly names another object, gets one of ours. */
  #withRequiredParent(part: SchemaPart, config: InputObject): InputObject {
    const [value, { type, name }] = [config[part.key], part.context];
    const leaf = part.isCollection && value === undefined ? part.element : part;
    if (!part.required || !leaf.isLeaf || part.path === name || !(value === undefined || isNameLike(value)))
      return config;
    const leads = leadsFor(this.#ground, leaf).filter((one) => one.score >= STRONG && one.type !== type);
    const lead = allowedLeads(this.#ground, this.#nursery, leads)[0];
    const donor = lead && (lead.sample ?? donorsOf(this.#ground, lead.type, type!)[0]);
    const parent = lead && !(donor && this.#open.includes(donor)) && this.parentFor(lead, type!, donor, part.path);
    if (!parent || (leaf !== part && part.kind === "map")) return config;
    const reference = { $ref: `${parent.address}.${lead.attribute}` };
    return { ...config, [part.key]: leaf === part ? reference : [reference] };
  }

  #follow(sample: Sample, reference: string, isBorrowed: boolean): Input | undefined {
    const { target, path } = parseLink(reference);
    const { catalogue, standIns } = this.#ground;
    const declared = catalogue.declared(sample, target);
    if (standIns) return standInFor(standIns, (declared ?? sample).example.configuration, reference);
    const plain = declared && plainValueOf(this.#ground, declared, path);
    if (plain?.isLabel) return plain.value;
    const parent = this.#parentAt(sample, target, isBorrowed, path);
    const own = parent && this.#pathIn(parent.type, path);
    return own ? { $ref: `${parent.address}.${formatPath(own)}` } : plain?.value;
  }

  /** The path as the type has it. Docs are careless about the index of a single block. */
  #pathIn(type: string, path: Path): Path | undefined {
    const { type: shape } = this.#ground.blockOf(type)!;
    const spellings = [path, path.filter((step) => step !== 0), path.toSpliced(1, 0, 0)];
    return spellings.find((one) => typeAt(shape, one) !== undefined);
  }

  #parentAt(sample: Sample, address: string, shares: boolean, path: Path = []): Parent | undefined {
    const { catalogue } = this.#ground;
    const [wanted, declared] = [nameOf(address).type, catalogue.declared(sample, address)];
    if (!this.#ground.blockOf(wanted) || (declared && this.#open.includes(declared))) return undefined;
    const key = declared ?? `${sample.example.place} ${address}`;
    if (this.#bySample.has(key)) return this.#bySample.get(key);
    const type = this.#allows(wanted) ? wanted : this.#substitute(wanted, path);
    let parent = type !== undefined && shares ? this.#present.get(type) : undefined;
    if (type !== undefined && !parent) {
      const donor =
        declared?.type === type
          ? declared
          : donorsOf(this.#ground, type, sample.type).find((one) => !this.#open.includes(one));
      parent =
        donor && donor === declared
          ? this.#raise(type, donor, address, { isBorrowed: shares })
          : this.parentFor({ type }, sample.type, donor, address);
    }
    this.#bySample.set(key, parent);
    return parent;
  }

  /** An allowed type that does for another: its next version, or a sibling with the same telling attribute. */
  #substitute(wanted: string, [attribute]: Path): string | undefined {
    const isTelling = typeof attribute === "string" && attribute.includes("_");
    const isLike = (type: string): boolean =>
      wordsOf(type).join() === wordsOf(wanted).join() ||
      (isTelling && kinship(type, wanted) >= 0.6 && attribute in this.#ground.blockOf(type)!.attributes);
    return this.#ground.types.find((type) => this.#ground.allows(type) && isLike(type));
  }

  #allows(type: string): boolean {
    if (!this.#ground.allows(type)) this.#nursery.lacks(type);
    return this.#ground.allows(type);
  }

  #raise(
    type: string,
    sample: Sample | undefined,
    role: string,
    how: Parameters<Adoption["seed"]>[2],
  ): Parent | undefined {
    if (this.#open.length >= MAX_DEPTH || this.#raised++ >= MAX_PARENTS) return undefined;
    const parent = this.#nursery.raise(type, this.seed(type, sample, how), sample, role);
    if (!this.#present.has(type)) this.#present.set(type, parent);
    return parent;
  }
}
