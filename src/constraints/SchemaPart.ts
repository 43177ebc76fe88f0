import { unescapeKey } from "../values/escapeKey.ts";
import type { Input } from "../values/Input.ts";
import type { Block, Nested } from "../values/Schema.ts";
import type { Type } from "../values/Type.ts";
import { Facts } from "./Facts.ts";
import { snakeCase } from "./snakeCase.ts";
import type { UserArbitrary } from "./UserArbitrary.ts";

export type Kind = "string" | "number" | "bool" | "dynamic" | "list" | "set" | "map" | "tuple" | "object";

/** What all parts of one type share. */
export interface TypeContext {
  seed: number;
  /** Configs are applied to something that holds objects which are not ours. */
  backend: boolean;
  /** The path of the attribute that names an object of the type, if one seems to. */
  name?: string;
  /** The resource type. */
  type?: string;
  validateOnly: boolean;
  /** A large size has proved slow or fatal, so sizes stay small. */
  frugal: boolean;
  /** The references to generated parents, as JSON, each with the parts that take it. */
  references?: Map<string, Set<SchemaPart>>;
  /** What the docs say of an attribute or block. */
  described?(part: SchemaPart): string | undefined;
  /** Values that the docs, or the examples of other types, give for a primitive part. Likeliest first. */
  documented?(part: SchemaPart): Input[];
}

interface Traits {
  description?: string;
  /** The schema has no description, so that is from the docs. */
  borrowed?: boolean;
  required?: boolean;
  computed?: boolean;
  /** Written as a block, so never null and, for a single body, never unknown. */
  block?: boolean;
  minItems?: number;
  maxItems?: number;
}

const ELEMENT = "*";

/**
 * A position in a schema that a config can fill: an attribute, a block, or the elements of either. Members are made
 * on first use, since some schemas have more positions than fit in memory.
 */
export class SchemaPart {
  readonly context: TypeContext;
  readonly parent: SchemaPart | undefined;
  /** The key in the parent's value. Elements have none of their own. */
  readonly key: string | number;
  /** The attribute's name and its dotted path. Elements share those of their collection. */
  readonly name: string;
  readonly path: string;
  /** The name in snake case, which is what says anything about its role. */
  readonly snakeName: string;
  readonly kind: Kind;
  readonly traits: Traits;
  /** By the schema, by a validator or by the user. */
  required: boolean;
  /** The user's fixed value; null leaves the attribute out. */
  fixed?: Input;
  arbitrary?: UserArbitrary;
  readonly #content: Type | Block | Nested;
  #members?: Map<string | number, SchemaPart>;
  #facts?: Facts;

  constructor(
    content: Type | Block | Nested,
    within: SchemaPart | TypeContext,
    key: string | number = "",
    traits: Traits = {},
  ) {
    this.#content = content;
    this.parent = within instanceof SchemaPart ? within : undefined;
    this.context = within instanceof SchemaPart ? within.context : within;
    this.key = key;
    this.required = traits.required ?? false;
    this.name = this.isField ? unescapeKey(String(key)) : (this.parent?.name ?? "");
    this.snakeName = snakeCase(this.name);
    this.path = [this.parent?.path, this.isField && this.name].filter(Boolean).join(".");
    const description = this.isField && !traits.description && this.context.described?.(this);
    this.traits = description ? { ...traits, description, borrowed: true } : traits;
    if (typeof content === "string") this.kind = content;
    else if ("attributes" in content) this.kind = "object";
    else if ("nesting" in content) this.kind = isSingle(content) ? "list" : (content.nesting as Kind);
    else this.kind = content[0];
  }

  /** An attribute or block type, as opposed to an element or the root. */
  get isField(): boolean {
    return this.parent?.kind === "object";
  }

  /** An attribute or block type of the resource itself. */
  get isOutermost(): boolean {
    return !this.parent?.parent;
  }

  get isCollection(): boolean {
    return this.kind === "list" || this.kind === "set" || this.kind === "map";
  }

  get isLeaf(): boolean {
    return !this.isCollection && this.kind !== "object" && this.kind !== "tuple";
  }

  /** The user decides the value, here or further out. */
  get isPinned(): boolean {
    return this.fixed !== undefined || this.arbitrary !== undefined || (this.parent?.isPinned ?? false);
  }

  get facts(): Facts {
    return (this.#facts ??= new Facts());
  }

  /** The fields of an object, the positions of a tuple, or the one element part of a collection. */
  get members(): SchemaPart[] {
    return [...this.#lookup().values()];
  }

  get element(): SchemaPart {
    return this.#lookup().get(ELEMENT) as SchemaPart;
  }

  /** The nearest attribute or block type: this one, or the one that holds this element. */
  get field(): SchemaPart {
    return this.isField || !this.parent ? this : this.parent.field;
  }

  /** The parts from below the root down to this one. */
  get chain(): SchemaPart[] {
    return this.parent ? [...this.parent.chain, this] : [];
  }

  member(key: string | number): SchemaPart | undefined {
    return this.#lookup().get(this.isCollection ? ELEMENT : key);
  }

  /** The field of this name, looking through collections. */
  fieldNamed(name: string): SchemaPart | undefined {
    return this.isCollection ? this.element.fieldNamed(name) : this.kind === "object" ? this.member(name) : undefined;
  }

  /** True if `other` is this part or lies inside it. */
  holds(other: SchemaPart | undefined): boolean {
    return other !== undefined && (other === this || this.holds(other.parent));
  }

  #lookup(): Map<string | number, SchemaPart> {
    return (this.#members ??= new Map(this.#makeMembers().map((part) => [part.key, part])));
  }

  #makeMembers(): SchemaPart[] {
    const content = this.#content;
    const { description, borrowed, block } = this.traits;
    const inner = { description, borrowed, block, required: true };
    if (typeof content === "string") return [];
    if ("nesting" in content) return [new SchemaPart(content.block, this, ELEMENT, inner)];
    if ("attributes" in content) return this.#fieldsOf(content);
    if (content[0] === "tuple") return content[1].map((type, index) => new SchemaPart(type, this, index, inner));
    if (content[0] !== "object") return [new SchemaPart(content[1], this, ELEMENT, inner)];
    return Object.entries(content[1]).map(([name, type]) => new SchemaPart(type, this, name));
  }

  /** Sorted, because providers send their schemas in no fixed order. */
  #fieldsOf({ attributes, blocks }: Block): SchemaPart[] {
    const fields: SchemaPart[] = [];
    for (const [name, { type, nested, required, optional, computed, description }] of Object.entries(attributes)) {
      const content = nested ? (isSingle(nested) ? nested.block : nested) : type;
      if (required || optional) fields.push(new SchemaPart(content, this, name, { required, computed, description }));
    }
    for (const [name, nested] of Object.entries(blocks)) {
      const [minItems, maxItems] = [nested.minItems, isSingle(nested) ? 1 : nested.maxItems];
      fields.push(new SchemaPart(nested, this, name, { block: true, required: minItems > 0, minItems, maxItems }));
    }
    return fields.sort((a, b) => (a.name < b.name ? -1 : 1));
  }
}

function isSingle({ nesting }: Nested): boolean {
  return nesting === "single" || nesting === "group";
}
