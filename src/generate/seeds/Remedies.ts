import { referenceOf } from "../../config/references.ts";
import { withPlaceholderIn } from "../../constraints/examples/withOwnName.ts";
import { filledIn, setAt, type Filled } from "../../constraints/places.ts";
import { isIdentifying } from "../../constraints/safety.ts";
import type { SchemaPart } from "../../constraints/SchemaPart.ts";
import { saysAbsent, saysLacking, saysTaken } from "../../driver/errorWords.ts";
import { equal } from "../../values/equal.ts";
import type { InputObject } from "../../values/Input.ts";
import { Adoption, isNameLike } from "./Adoption.ts";
import { mentions, ownWords, speaksOf } from "./blame.ts";
import type { Sample } from "./Catalogue.ts";
import { companionsOf } from "./donorsOf.ts";
import type { Family, Parent } from "./Family.ts";
import type { Ground, Nursery } from "./Ground.ts";
import { wordsOf } from "./kinship.ts";
import { allowedLeads, STRONG } from "./leadsFor.ts";
import { Linker } from "./Linker.ts";

/** How many companions one type is tried with. */
const MAX_COMPANIONS = 4;
/** The least score of a lead for what seemed to be the object's own name. */
const FOR_OWN_NAME = 1.5;

/** Answers the refusals of one type that no other value would: with a parent, a companion or the placeholder. */
export class Remedies {
  readonly linker: Linker;
  readonly #ground: Ground;
  readonly #family: Family & Nursery;
  readonly #root: SchemaPart;
  readonly #after: Parent[];
  /** Each companion that has been tried, with the parents that it was tried in. */
  readonly #companions: [Sample, string][] = [];
  /** The latest companion, and the error that it was to mend. */
  #onTrial?: { parent: Parent; error: string };
  #lastError?: string;

  /** @param after The search's own list of the parents that are to come first, which companions join. */
  constructor(ground: Ground, family: Family & Nursery, type: string, after: Parent[]) {
    this.#ground = ground;
    this.#family = family;
    this.#root = ground.rootOf(type);
    this.#after = after;
    this.linker = new Linker(ground, family, this.#root);
  }

  /** For a config that the guard has held back. */
  forDoubt(config: InputObject, doubt: string): InputObject | undefined {
    const outer = this.#literals(config).filter(({ part }) => part.field.isOutermost);
    const named = outer.filter(({ part }) => doubt.split(/[\s,]+/).includes(part.path));
    const required = outer.filter(({ part }) => part.field.required && isIdentifying(part));
    return (
      this.linker.linked(config, outer, STRONG) ??
      this.linker.linkedDefault(config) ??
      prefixed(config, named) ??
      prefixed(config, required)
    );
  }

  /** For a config that has been refused while none has been created. */
  forRefusal(config: InputObject, error: string): InputObject | undefined {
    if (this.#onTrial?.error === error) this.#after.splice(this.#after.indexOf(this.#onTrial.parent), 1);
    const isRepeated = this.#lastError === error;
    [this.#onTrial, this.#lastError] = [undefined, error];
    const [{ linker }, literals] = [this, this.#literals(config)];
    const references = filledIn(this.#root, config).filter(
      ({ value }) => referenceOf(value) && this.#family.referredBy(value)[0],
    );
    const move = (some: Filled[]): InputObject | undefined => linker.linked(config, some.slice(0, 1));
    if (saysTaken(ownWords(error)))
      return prefixed(
        config,
        literals.filter(({ value }) => mentions(error, value)),
      );
    // A parent may be there, and yet not allow what its child asks for.
    const isObstacle = ({ value }: Filled): boolean =>
      new RegExp(`\\b(the|this|that|its) ${wordsOf(this.#family.referredBy(value)[0]!.type).at(-1)}\\b`, "i").test(
        error,
      );
    if (!saysLacking(error)) return isRepeated ? move(references.filter(isObstacle)) : undefined;
    const outer = literals.filter(({ part }) => part.field.isOutermost);
    return (
      this.forAbsent(config, error) ??
      move(references.filter(({ part }) => speaksOf(error, part))) ??
      linker.linked(config, outer, STRONG) ??
      (references.length === 0 ? linker.linkedDefault(config) : undefined) ??
      linker.linked(config, this.#missedName(config, error), FOR_OWN_NAME, error) ??
      (saysAbsent(error) ? move(references) : undefined) ??
      this.#accompanied(config, error) ??
      linker.linked(config, outer)
    );
  }

  /** For an error that gives a value as the name of something that is not there. */
  forAbsent(config: InputObject, error: string): InputObject | undefined {
    const blamed = this.#literals(config).filter(({ part, value }) => mentions(error, value) || speaksOf(error, part));
    return saysLacking(error) ? this.linker.linked(config, blamed, 0, error) : undefined;
  }

  /** True for an error that gives the object's own name as that of something which is not there. */
  missesOwnName(config: InputObject, error: string): boolean {
    return saysLacking(error) && this.#missedName(config, error).length > 0;
  }

  #missedName(config: InputObject, error: string): Filled[] {
    // Errors start by saying which object they are about.
    const reason = error.slice(error.length / 2 > 60 ? error.length / 2 : 0);
    return filledIn(this.#root, config).filter(
      ({ part, value }) => part.path === this.#root.context.name && mentions(reason, value),
    );
  }

  /** The values that could name another object. */
  #literals(config: InputObject): Filled[] {
    const isOpen = (part: SchemaPart): boolean =>
      part.isLeaf && !part.isPinned && part.path !== this.#root.context.name;
    return filledIn(this.#root, config).filter(({ part, value }) => isOpen(part) && isNameLike(value));
  }

  #accompanied(config: InputObject, error: string): InputObject | undefined {
    const [child, present] = [this.#root.context.type!, this.#family.neededBy(config, this.#after)];
    const home = present[0]?.address ?? "";
    const all = companionsOf(
      this.#ground,
      child,
      present.map(({ type }) => type),
      error,
    );
    const sample = allowedLeads(this.#ground, this.#family, all).find(
      (one) => !this.#companions.some(([other, at]) => other === one && at === home),
    );
    if (!sample || this.#companions.push([sample, home]) > MAX_COMPANIONS) return undefined;
    const parent = new Adoption(this.#ground, this.#family, present).parentFor(sample, child, sample, "companion");
    if (!parent) return undefined;
    this.#after.push(parent);
    this.#onTrial = { parent, error };
    return config;
  }
}

function prefixed(config: InputObject, some: Filled[]): InputObject | undefined {
  const texts = some.filter(({ value }) => typeof value === "string");
  const named = texts.reduce(
    (result, { place, value }) => setAt(result, place, withPlaceholderIn(value as string)),
    config,
  );
  return equal(named, config) ? undefined : named;
}
