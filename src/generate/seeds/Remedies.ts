import { referenceOf } from "../../config/references.ts";
import { UNIQUE } from "../../config/unique.ts";
import { withPlaceholderIn } from "../../constraints/examples/withOwnName.ts";
import { filledIn, setAt, type Filled } from "../../constraints/places.ts";
import { isIdentifying } from "../../constraints/safety.ts";
import type { SchemaPart } from "../../constraints/SchemaPart.ts";
import { answerOf } from "../../driver/answerOf.ts";
import { saysAbsent, saysLacking, saysTaken } from "../../driver/errorWords.ts";
import { equal } from "../../values/equal.ts";
import type { InputObject } from "../../values/Input.ts";
import { Adoption, isNameLike } from "./Adoption.ts";
import { mentions, singlesOut, speaksOf, type Refused } from "./blame.ts";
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
  /** How many refusals in a row have said the same as the one before. */
  repeats = 0;
  readonly #ground: Ground;
  readonly #family: Family & Nursery;
  readonly #root: SchemaPart;
  readonly #after: Parent[];
  /** Each companion that has been tried, with the parents that it was tried in. */
  readonly #companions: [Sample, string][] = [];
  /** The latest companion, and the answer that it was to mend. */
  #onTrial?: { parent: Parent; answer: string };
  #lastAnswer?: string;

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
  forRefusal(config: InputObject, { error, reason }: Refused): InputObject | undefined {
    const answer = answerOf(error, [config]);
    if (this.#onTrial?.answer === answer) this.#after.splice(this.#after.indexOf(this.#onTrial.parent), 1);
    this.repeats = this.#lastAnswer === answer ? this.repeats + 1 : 0;
    [this.#onTrial, this.#lastAnswer] = [undefined, answer];
    const [{ linker }, literals] = [this, this.#literals(config)];
    const references = filledIn(this.#root, config).filter(
      ({ value }) => referenceOf(value) && this.#family.referredBy(value)[0],
    );
    const move = (some: Filled[]): InputObject | undefined => linker.linked(config, some.slice(0, 1));
    if (saysTaken(error.replaceAll(UNIQUE, "")))
      return prefixed(
        config,
        literals.filter(({ value }) => mentions(error, value)),
      );
    // A parent may be there, and yet not allow what its child asks for.
    const isObstacle = ({ value }: Filled): boolean =>
      new RegExp(`\\b(the|this|that|its) ${wordsOf(this.#family.referredBy(value)[0]!.type).at(-1)}\\b`, "i").test(
        error,
      );
    if (!saysLacking(error)) return this.repeats > 0 ? move(references.filter(isObstacle)) : undefined;
    const named =
      this.forAbsent(config, error) ??
      move(references.filter(({ part }) => speaksOf(error, part))) ??
      linker.linked(config, this.#blamedName(config, reason), FOR_OWN_NAME, error);
    // What the error names has no parent to be found, so the value must give way.
    if (named || filledIn(this.#root, config).some(({ value }) => singlesOut(reason, value))) return named;
    const outer = literals.filter(({ part }) => part.field.isOutermost);
    return (
      linker.linked(
        config,
        outer.filter(({ part, value }) => part.field.required || !String(value).includes(UNIQUE)),
        STRONG,
      ) ??
      linker.linkedDefault(config) ??
      (saysAbsent(error) ? move(references) : undefined) ??
      this.#accompanied(config, error) ??
      linker.linked(
        config,
        outer.filter(({ part }) => part.field.required),
      )
    );
  }

  /** For an error that gives a value as the name of something that is not there. What may be left out, or is nested, needs a strong lead. */
  forAbsent(config: InputObject, error: string): InputObject | undefined {
    if (!saysLacking(error)) return undefined;
    const blamed = this.#literals(config).filter(({ part, value }) => mentions(error, value) || speaksOf(error, part));
    const linked = this.linker.linked(config, blamed, STRONG, error);
    return (
      linked ??
      this.linker.linked(
        config,
        blamed.filter(({ part }) => part.field.required && part.field.isOutermost),
        0,
        error,
      )
    );
  }

  /** True if the reason for a refusal gives the object's own name, and not as one that is taken. */
  blamesName(config: InputObject, { reason }: Refused): boolean {
    return this.#blamedName(config, reason).length > 0 && !saysTaken(reason.replaceAll(UNIQUE, ""));
  }

  #blamedName(config: InputObject, reason: string): Filled[] {
    // In a path, it is only where the request went.
    const isName = ({ part }: Filled): boolean => part.path === this.#root.context.name;
    return filledIn(this.#root, config).filter(
      (one) => isName(one) && mentions(reason.replace(/\S*\/\S*/g, ""), one.value),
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
    this.#onTrial = { parent, answer: this.#lastAnswer! };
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
