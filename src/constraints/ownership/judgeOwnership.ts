import { equal } from "../../values/equal.ts";
import { leavesOf, type Input } from "../../values/Input.ts";
import type { ResourceSchema } from "../../values/Schema.ts";
import type { Value } from "../../values/Value.ts";
import { UNUSED_IDS } from "../safety.ts";
import type { Inquiry } from "./Inquiry.ts";
import { attributeKeys, documentKeys, formatKey, textAt, type Key } from "./Key.ts";
import { ownName } from "./ownName.ts";

/** Types that by their name exist once, or before anybody creates them. */
const SINGLE = /_default_|_(settings?|config|configuration|defaults?|preferences|account|organization|tenant)(_v\d+)?$/;
const CONTAINER = /^(backend|mount|namespace|database|project|zone|parent|folder)(_(id|name|path))?$/;
const NEW_IDENTITY = /^(uuid|guid|uid)$/;
const SAYS_NEW_IDENTITY = /assigned|generated|allocated|issued|random|\b[ug]uid\b|auto.?increment/i;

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
  /** The type of the object of ours whose name or ID an attribute refers to, if it refers to one. */
  parentAt(key: Key): string | undefined;
  /** True if an attribute's name says that it holds the name or ID of another object. */
  isReference(name: string): boolean;
  importId?: string;
}

/** Why an object is ours, or why it may not be. */
export type Ownership =
  | {
      ours: true;
      /** It is the same object for as long as these stay. */
      keys: Key[];
      /** No other run can mean the same object. */
      distinct: boolean;
    }
  | { ours: false; doubt: string };

async function those(keys: Key[], test: (key: Key) => Promise<boolean> | boolean): Promise<Key[]> {
  const kept: Key[] = [];
  for (const key of keys) if (await test(key)) kept.push(key);
  return kept;
}

class Judge {
  readonly #claim: Claim;
  readonly #inquiry: Inquiry;
  /** The attributes that have a value. */
  readonly #set: Key[];
  readonly #name?: Key;

  constructor(claim: Claim) {
    const { type, schema, inquiry } = claim;
    const name = ownName(type, schema.block);
    this.#claim = claim;
    this.#inquiry = inquiry;
    const all = attributeKeys(schema.block);
    this.#set = all.filter(this.#text);
    this.#name = all.find(({ path }) => equal(path, name));
  }

  async judge(): Promise<Ownership> {
    const keys = this.#byIdentity() ?? (await this.#byKeys());
    if (typeof keys !== "string") {
      const distinct = keys.length === 0 || keys.some((key) => this.#text(key).includes(this.#claim.prefix));
      return { ours: true, keys: keys.length > 0 ? keys : this.#set, distinct };
    }
    const isAbsent = await this.#inquiry.isAbsent(this.#claim.importId);
    const named = this.#set.filter((key) => key === this.#name || key.required);
    return isAbsent ? { ours: true, keys: named, distinct: false } : { ours: false, doubt: keys };
  }

  readonly #text = (key: Key): string => textAt(this.#inquiry.object, key);
  readonly #forces = ({ path }: Key): Promise<boolean> => this.#inquiry.forcesReplacement(path);

  readonly #isMarked = (key: Key): boolean => {
    const [text, { prefix, sharedPrefix = prefix }] = [this.#text(key), this.#claim];
    if (text.includes(prefix) || text.includes(sharedPrefix) || UNUSED_IDS.includes(Number(text))) return true;
    return text !== "" && this.#claim.parentAt(key) !== undefined;
  };

  /** Where the provider itself says what identifies the object. Empty if it is no attribute that says so. */
  #byIdentity(): Key[] | undefined {
    const { schema, identity, prefix } = this.#claim;
    const names = Object.keys(schema.identity?.type[1] ?? {});
    const keys = [...this.#set.filter(({ name }) => names.includes(name)), ...documentKeys(schema.block, names)];
    const marked = keys.filter(this.#isMarked);
    if (marked.length > 0) return marked;
    const planned = this.#inquiry.plannedId === undefined ? [] : leavesOf([this.#inquiry.plannedId, identity as Input]);
    return planned.some((leaf) => String(leaf).includes(prefix)) ? [] : undefined;
  }

  /** The keys that make the object ours, none if the backend gives it a new identity, or else the doubt. */
  async #byKeys(): Promise<Key[] | string> {
    const { type, schema, parentAt, isReference } = this.#claim;
    const [marked, name] = [this.#set.filter(this.#isMarked), await this.#effectiveName()];
    const isLiteral = name !== undefined && !this.#isMarked(name) && this.#text(name) !== "";
    // A reference is containment only if the object cannot be pointed elsewhere, and a literal name needs more.
    const containers = await those(marked, (key) => {
      const parent = parentAt(key);
      if (key.required && type.startsWith(`${parent}_`)) return true;
      if (isLiteral && !key.required && !CONTAINER.test(key.name)) return false;
      return (parent !== undefined || (isReference(key.name) && this.#isBound(key))) && this.#forces(key);
    });
    if (containers.length > 0) return (await this.#taken(containers)) ?? this.#unlessSeen(containers);

    if (name && !this.#isMarked(name)) return `its ${formatKey(name)} lacks the unique prefix`;
    const identifying = this.#set.filter((key) => Object.hasOwn(schema.identity?.type[1] ?? {}, key.name));
    if (identifying.length > 0) return `its ${identifying.map(formatKey).join(" and ")} lacks the unique prefix`;
    if (name && !name.inside && (await this.#forces(name))) return this.#unlessSeen([name]);
    // A name that can change may be a mere label: of a singleton, or of an object that something else identifies.
    if (name) return (await this.#taken([name])) ?? this.#unlessSeen([name], true);

    const fixed = await those(marked, (key) => key.required && this.#forces(key));
    if (fixed.length === 0 && !this.#getsNewIdentity()) return "nothing that identifies it carries the unique prefix";
    const [container] = await those(
      this.#set,
      (key) => isReference(key.name) && !this.#isMarked(key) && fixed.length > 0 && this.#forces(key),
    );
    if (container) return `it has no name of its own, and its ${formatKey(container)} is not ours`;
    const isSeen = await this.#inquiry.once(`read ${fixed.map(formatKey)}`, async () =>
      Boolean(await this.#inquiry.read(fixed[0] ? this.#text(fixed[0]) : this.#claim.prefix)),
    );
    return isSeen ? "a read finds an object before any has been created" : fixed;
  }

  /** What we generate in an optional reference may be ignored. A value of the shared parents' is there to be used. */
  #isBound(key: Key): boolean {
    return key.required || this.#text(key).includes(this.#claim.sharedPrefix ?? "\0");
  }

  /** The object's name, which may be in a document. A path that can change says where requests go, and is no name. */
  async #effectiveName(): Promise<Key | undefined> {
    const name = this.#name;
    const inner = documentKeys(this.#claim.schema.block, ["id", "name"]).find(this.#text);
    if (!name || !inner || name.name !== "path" || this.#isMarked(name)) return name ?? inner;
    return (await this.#forces(name)) ? name : inner;
  }

  /** The doubt, if a literal value that could identify the object in place of our keys is the ID of another. */
  async #taken(keys: Key[]): Promise<string | undefined> {
    if (keys.includes(this.#name as Key) && keys.length > 1) return undefined;
    const literals = await those(
      this.#set,
      (key) => !this.#isMarked(key) && (key === this.#name || (key.required && this.#forces(key))),
    );
    const [taken] = await those(literals, (key) =>
      this.#inquiry.once(`read ${keys.map(formatKey)} by ${formatKey(key)} ${this.#text(key)}`, async () => {
        const found = await this.#inquiry.read(this.#text(key));
        // If the other object has that ID in our key, our key is what identifies.
        return Boolean(found) && keys.every((one) => ![key, one].map(this.#text).includes(textAt(found!, one)));
      }),
    );
    return taken && `another object has its ${formatKey(taken)}`;
  }

  /**
   * A read by keys of ours must not find an object that has others. Of a type that sounds like a singleton it must find
   * none at all and, where the keys are `weak`, must not fail either.
   */
  async #unlessSeen(keys: Key[], weak = false): Promise<Key[] | string> {
    const isSuspect = keys[0] === this.#name && SINGLE.test(this.#claim.type);
    const isSeen = await this.#inquiry.once(`read ${keys.map(formatKey)}`, async () => {
      const found = await this.#inquiry.read(this.#text(keys[0] as Key));
      if (!found) return isSuspect && weak && found === undefined;
      return isSuspect || keys.every((key) => !textAt(found, key).includes(this.#text(key)));
    });
    const doubt = `its ${keys.map(formatKey).join(" and ")} does not seem to identify it, so it may exist already`;
    return isSeen ? doubt : keys;
  }

  #getsNewIdentity(): boolean {
    return Object.entries(this.#claim.schema.block.attributes).some(([name, { computed, optional, description }]) =>
      name === "id"
        ? computed && SAYS_NEW_IDENTITY.test(description)
        : !optional && computed && NEW_IDENTITY.test(name),
    );
  }
}

/**
 * Finds out whether a config can name nobody else's object, without creating anything. It is ours if what identifies it
 * carries the unique prefix or is a parent of ours, if the backend gives each create a new identity, or if it is shown
 * not to exist. Whatever is in doubt is not.
 */
export function judgeOwnership(claim: Claim): Promise<Ownership> {
  return new Judge(claim).judge();
}
