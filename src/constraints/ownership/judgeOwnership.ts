import { ID_FIELD } from "../../terraform/TypeHooks.ts";
import { equal } from "../../values/equal.ts";
import { leavesOf, type Input } from "../../values/Input.ts";
import type { ResourceSchema } from "../../values/Schema.ts";
import type { Value } from "../../values/Value.ts";
import { isAmount, isDescriptive } from "../roleOf.ts";
import { THROTTLES, UNUSED_IDS } from "../safety.ts";
import { snakeCase } from "../snakeCase.ts";
import type { Inquiry } from "./Inquiry.ts";
import { attributeKeys, documentKeys, formatKey, keysWhere, textAt, type Key } from "./Key.ts";
import { ownName } from "./ownName.ts";

/** Types that by their name exist once, or before anybody creates them; and those that often do. */
const SINGLE = /_default_|_(settings?|config|defaults?|preferences)(_v\d+)?$/;
const OFTEN_SINGLE = /_(configuration|account|organization|tenant)(_v\d+)?$/;
/** Places that objects of many types live in. */
export const PLACE =
  /^(backend|mount|namespace|database|project|zone|region|location|parent|folder)(_(id|name|path))?$/;
const NEW_IDENTITY = /\b(assigned|generated|allocated|issued)\b(?! (to|for|from)\b)|\brandom|auto.?increment/i;

/** An object that is about to be created or changed, with what is known of where its values came from. */
export interface Claim {
  type: string;
  schema: ResourceSchema;
  inquiry: Inquiry;
  /** Its identity, as planned. */
  identity: Value;
  /** The unique prefix of this run, and that of the parents which it shares with others. */
  prefix: string;
  sharedPrefix?: string;
  /** True if an attribute's value comes from another node. */
  isLinked(key: Key): boolean;
  /** True if that node is a parent which was generated, and so is not known to be where the object lives. */
  isGuessed(key: Key): boolean;
  /** The type of the object of ours whose name or ID an attribute refers to, if it refers to one. */
  parentAt(key: Key): string | undefined;
  /** True if an attribute's name says that it holds the name or ID of another object. */
  isReference(key: Key): boolean;
  /** True if the user has chosen an attribute's value. */
  isPinned(key: Key): boolean;
  /** The user's template for its ID. */
  importId?: string;
}

/** Why an object is ours, or why it may not be. */
export type Ownership =
  | {
      ours: true;
      /** It is the same object for as long as these stay. */
      keys: Key[];
      /** It cannot get in the way of another run. */
      distinct: boolean;
    }
  | { ours: false; doubt: string };

/** The keys that make an object ours, none if its ID does, or else the doubt. */
type Grounds = Key[] | string;

const listed = (keys: Key[]): string => keys.map(formatKey).join(" and ");

class Judge {
  readonly #claim: Claim;
  /** The attributes that have a value. */
  readonly #set: Key[];
  readonly #name?: Key;

  constructor(claim: Claim) {
    const [all, name] = [attributeKeys(claim.schema.block), ownName(claim.type, claim.schema.block)];
    this.#claim = claim;
    this.#set = all.filter(this.#text);
    this.#name = all.find(({ path }) => equal(path, name));
  }

  async judge(): Promise<Ownership> {
    const { type, inquiry, importId, prefix } = this.#claim;
    const grounds = this.#byIdentity() ?? (await this.#byAttributes());
    const required = this.#set.filter((key) => key === this.#name || key.required);
    if (typeof grounds === "string") {
      const isAbsent = await inquiry.isAbsent(importId);
      return isAbsent ? { ours: true, keys: required, distinct: false } : { ours: false, doubt: grounds };
    }
    const distinct = grounds.length === 0 || grounds.some((key) => this.#text(key).includes(prefix));
    // Two quotas may govern the same things, whatever their names.
    return { ours: true, keys: [...grounds, ...required], distinct: distinct && !THROTTLES.test(type) };
  }

  readonly #text = (key: Key): string => textAt(this.#claim.inquiry.object, key);
  readonly #forces = ({ path }: Key): Promise<boolean> => this.#claim.inquiry.forcesReplacement(path);

  readonly #isMarked = (key: Key): boolean => {
    const [text, { prefix, sharedPrefix = prefix }] = [this.#text(key), this.#claim];
    if (text.includes(prefix) || text.includes(sharedPrefix) || UNUSED_IDS.includes(Number(text))) return true;
    return text !== "" && this.#claim.parentAt(key) !== undefined;
  };

  /** Where the plan, the identity schema or the user's template says what identifies the object. */
  #byIdentity(): Grounds | undefined {
    const { type, schema, identity, prefix, inquiry, importId = "" } = this.#claim;
    const planned = inquiry.plannedId === undefined ? [] : leavesOf([inquiry.plannedId, identity as Input]);
    if (planned.some((leaf) => String(leaf).includes(prefix))) return [];
    // A name that no config can set has been worked out from the rest, as from a document that we cannot read.
    const derived = { path: ["name"], name: "name", required: false };
    if (!this.#name && !SINGLE.test(type) && this.#text(derived).includes(prefix)) return [derived];
    const names = Object.keys(schema.identity?.type[1] ?? {});
    const fields = [...importId.matchAll(ID_FIELD)].map((match) => match[1] as string);
    const keys = [
      ...this.#set.filter(({ name }) => [...names, ...fields].map(snakeCase).includes(name)),
      ...documentKeys(schema.block, names).filter(this.#text),
    ];
    if (keys.length === 0) return undefined;
    return keys.some(this.#isMarked) ? keys.filter(this.#isMarked) : `its ${listed(keys)} lacks the unique prefix`;
  }

  /** Without such word, one value of ours is enough only if no literal one could be what identifies the object. */
  async #byAttributes(): Promise<Grounds> {
    const { type, schema } = this.#claim;
    const name = await this.#effectiveName();
    const isNamed = name !== undefined && this.#isMarked(name);
    const isPlain = isNamed && !name.inside && (name.name === "name" || !SINGLE.test(type));
    if (isPlain && (await this.#forces(name))) return this.#byName(name);

    const rivals = await keysWhere(this.#set, (key) => !this.#isMarked(key) && this.#mayIdentify(key));
    const containers = await keysWhere(this.#set, (key) => this.#isMarked(key) && this.#contains(key, rivals));
    if (containers.length > 0) return this.#unlessElsewhere(containers);
    if (name && !isNamed) return `its ${formatKey(name)} lacks the unique prefix`;

    // A name that can change may be a mere label. A path is none, whatever type of thing is put there.
    const literal = rivals.filter(
      (key) => !name || !(PLACE.test(key.name) || (name.name === "path" && isDescriptive(key.name))),
    );
    const fixed = name
      ? [name]
      : await keysWhere(this.#set, (key) => key.required && this.#isMarked(key) && this.#forces(key));
    const { computed = false, description = "" } = schema.block.attributes.id ?? {};
    const isNew = computed && NEW_IDENTITY.test(description);
    if (fixed.length === 0 && !isNew) return "nothing that identifies it carries the unique prefix";
    if (SINGLE.test(type)) return "by the name of its type, there is only one";
    if (literal.length > 0 && !(isNew && literal.every((key) => isDescriptive(key.name))))
      return `its ${listed(literal)} may be what identifies it, and lacks the unique prefix`;
    return this.#unlessFound(fixed, true);
  }

  /** A name that cannot change identifies the object, unless the backend knows one by a literal value beside it. */
  async #byName(name: Key): Promise<Grounds> {
    const literal = this.#set.filter((key) => !this.#isMarked(key) && !isAmount(key.name));
    const taken = await keysWhere(
      literal,
      async (key) => (await this.#forces(key)) && this.#claim.inquiry.isIdOfAnother(key, name),
    );
    return taken.length > 0 ? `a read by its ${listed(taken)} finds another object` : this.#unlessFound([name]);
  }

  async #mayIdentify(key: Key): Promise<boolean> {
    const { isReference, isPinned } = this.#claim;
    if (key === this.#name) return key.name !== "path" || (await this.#effectiveName()) === key;
    if (isAmount(key.name)) return false;
    if (!key.required) return isReference(key) && this.#forces(key);
    return isReference(key) || (isPinned(key) && !isDescriptive(key.name)) || this.#forces(key);
  }

  /** True if the object lives in what a key of ours names. A reference alone is no containment. */
  async #contains(key: Key, rivals: Key[]): Promise<boolean> {
    const { type, parentAt, isReference, sharedPrefix = "\0" } = this.#claim;
    const parent = parentAt(key);
    // What we generate in an optional reference may be ignored.
    if (parent === undefined && !(isReference(key) && (key.required || this.#text(key).includes(sharedPrefix))))
      return false;
    if (PLACE.test(key.name)) return this.#forces(key);
    const isPart = type.startsWith(`${parent}_`);
    if (rivals.some((one) => (one === this.#name ? !isPart : isReference(one) && !PLACE.test(one.name)))) return false;
    if (isPart) return key.required || this.#forces(key);
    return !SINGLE.test(type) && (key.required || rivals.length === 0) && this.#forces(key);
  }

  /** The object's name, which may be in a document. A path that can change says where requests go, and is no name. */
  async #effectiveName(): Promise<Key | undefined> {
    const name = this.#name;
    const inner = documentKeys(this.#claim.schema.block, ["id", "name"]).find(this.#text);
    if (!name || !inner || name.name !== "path" || this.#isMarked(name)) return name ?? inner;
    return (await this.#forces(name)) ? name : inner;
  }

  /** A read must not find the object in another parent. */
  async #unlessElsewhere(containers: Key[]): Promise<Grounds> {
    const { type, inquiry, isLinked, isGuessed, parentAt } = this.#claim;
    const isHome = (key: Key): boolean =>
      isLinked(key) && (!isGuessed(key) || PLACE.test(key.name) || type.startsWith(`${parentAt(key)}_`));
    // Nothing can be in a parent that we have made up, and a singleton may merely point to one that we have made.
    if (!containers.some(isHome)) return this.#unlessFound(containers);
    const sight = await inquiry.look(containers, this.#text(containers[0] as Key));
    return sight === "other" ? `a read finds it with another ${listed(containers)}` : containers;
  }

  /** A read must find nothing, since nothing has been created. For `weak` keys that takes a backend which answers. */
  async #unlessFound(keys: Key[], weak = false): Promise<Grounds> {
    const { type, inquiry, prefix } = this.#claim;
    const sight = await inquiry.look(keys, keys[0] ? this.#text(keys[0]) : prefix, prefix);
    const isEchoEnough = keys[0] === (await this.#effectiveName()) && !SINGLE.test(type) && !OFTEN_SINGLE.test(type);
    if (sight === "down" && weak) return "the backend did not answer when it was asked for the object";
    const isFound = sight === "other" || sight === "more" || (sight === "echo" && !(keys[0] && isEchoEnough));
    return isFound ? "a read finds an object before any has been created" : keys;
  }
}

/**
 * Finds out whether a config can name nobody else's object, without creating anything. It is ours if what identifies it
 * carries the unique prefix or is a parent of ours, if the backend gives each create a new identity, or if it is shown
 * not to exist.
 */
export function judgeOwnership(claim: Claim): Promise<Ownership> {
  return new Judge(claim).judge();
}
