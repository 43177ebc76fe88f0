import { leavesOf, mapLeaves, markerOf, type Input } from "../values/Input.ts";
import { fingerprint } from "../values/makeSet.ts";
import type { Path } from "../values/Path.ts";
import { nestedAt, type Block } from "../values/Schema.ts";
import { formatValue } from "../values/formatValue.ts";
import { mapObject } from "../values/mapObject.ts";
import { isObject, isUnknown, unwrap, type Value } from "../values/Value.ts";

const HIDDEN = "(sensitive)";
const names = new WeakMap<Block, Set<string>>();

/** The names of sensitive and write-only attributes at any depth. To go by name alone errs towards hiding. */
function sensitiveNames(block: Block): Set<string> {
  let found = names.get(block);
  if (found) return found;
  names.set(block, (found = new Set()));
  for (const name in block.type[1]) {
    const [attribute, nested] = [block.attributes[name], nestedAt(block, name)];
    if (attribute?.sensitive || attribute?.writeOnly) found.add(name);
    for (const inner of nested ? sensitiveNames(nested.block) : []) found.add(inner);
  }
  return found;
}

export function isSensitive(block: Block | undefined, path: Path): boolean {
  return block !== undefined && path.some((step) => typeof step === "string" && sensitiveNames(block).has(step));
}

/** The primitives inside the sensitive attributes of a config or value. */
export function sensitiveLeaves(block: Block, data: Input | Value): Input[] {
  const leaves: Input[] = [];
  if (sensitiveNames(block).size === 0) return leaves;
  mapLeaves(data as Input, (leaf, path) => (isSensitive(block, path) && leaf !== null ? leaves.push(leaf) : 0));
  return leaves;
}

/** Shorter text, or a loopback host, cannot be told from what a message would say anyway. */
function isDistinct(text: string): boolean {
  if (text === "127.0.0.1" || text === "localhost") return false;
  return text.length >= 8 || (text.length >= 6 && /\d/.test(text) && /\D/.test(text));
}

/** The ways in which a provider may echo a text. */
function spellings(text: string): string[] {
  const bytes = Buffer.from(text);
  const quoted = JSON.stringify(text).slice(1, -1);
  const goQuoted = quoted.replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
  const query = new URLSearchParams({ q: text }).toString().slice(2);
  const encoded = [
    query,
    encodeURIComponent(bytes.toString()),
    bytes.toString("base64").replace(/=+$/, ""),
    bytes.toString("hex"),
  ];
  const lines = text.split("\n").map((line) => line.trim());
  return [
    text,
    text.normalize(),
    quoted,
    goQuoted,
    ...encoded,
    ...lines.filter((line) => line.length >= 16 && !line.startsWith("-----")),
  ];
}

/** What must not be shown. A run has one set, and each sequence a set of its own inside that, so that none grows. */
export class Secrets {
  readonly #parent?: Secrets;
  readonly #values = new Set<string>();
  readonly #texts = new Set<string>();
  readonly #generated = new Set<string>();
  #spellings?: string[];

  constructor(parent?: Secrets) {
    this.#parent = parent;
  }

  /** Adds every value of a provider config or an environment. Plain words such as `postgres` stay readable in text. */
  addSettings(settings: Input, block?: Block): void {
    for (const leaf of leavesOf(settings))
      if (typeof leaf === "string" && !/^[a-z]{1,11}$/.test(leaf)) this.#addText(leaf);
    if (block) this.addSensitive(block, settings);
  }

  /** Adds the sensitive attributes of what a user gave or a provider returned. */
  addSensitive(block: Block, data: Input | Value): void {
    for (const leaf of sensitiveLeaves(block, data)) this.add(leaf);
  }

  add(leaf: Input): void {
    const key = fingerprint(leaf as Value);
    if (this.#generated.has(key) || this.#values.has(key)) return;
    this.#values.add(key);
    if (typeof leaf === "string") this.#addText(leaf);
  }

  /** Says that the sensitive attributes of a config were generated, unless they are secrets already. */
  allowGenerated(block: Block, config: Input): void {
    for (const leaf of sensitiveLeaves(block, config))
      if (!this.#has(leaf)) this.#generated.add(fingerprint(leaf as Value));
  }

  /** Free text without the secrets in it. */
  scrub(text: string): string {
    // Longest first, so that a secret which holds another goes whole.
    const all = this.#allSpellings().filter((spelling) => text.includes(spelling));
    return all.sort((a, b) => b.length - a.length).reduce((scrubbed, one) => scrubbed.replaceAll(one, HIDDEN), text);
  }

  /** A value as text that may be shown. `path` is its place in an object of `block`. */
  show(value: Value | undefined, block?: Block, path: Path = []): string {
    const hide = (wrapped: Value, at: Path): Value => {
      const one = unwrap(wrapped);
      if (one === null || isUnknown(one)) return one;
      if (Array.isArray(one)) return one.map((element) => hide(element, at));
      if (isSensitive(block, at) && !this.#generated.has(fingerprint(one))) return HIDDEN;
      if (!isObject(one)) return typeof one === "string" ? this.scrub(one) : one;
      const hidden = Object.entries(mapObject(one, (inner, key) => hide(inner, [...at, key])));
      return Object.fromEntries(hidden.map(([key, inner]) => [this.scrub(key), inner]));
    };
    return formatValue(value === undefined ? value : hide(value, path)).replaceAll(`"${HIDDEN}"`, HIDDEN);
  }

  /** True if a leaf of a config at this path is a secret or holds one. */
  covers(leaf: Input, block: Block | undefined, path: Path): boolean {
    if (leaf === null || (markerOf(leaf) ?? "$number") !== "$number") return false;
    return (isSensitive(block, path) && this.#has(leaf)) || (typeof leaf === "string" && this.scrub(leaf) !== leaf);
  }

  #has(leaf: Input): boolean {
    return this.#values.has(fingerprint(leaf as Value)) || (this.#parent !== undefined && this.#parent.#has(leaf));
  }

  #addText(text: string): void {
    if (!isDistinct(text) || this.#texts.has(text)) return;
    this.#texts.add(text);
    this.#spellings = undefined;
  }

  #allSpellings(): string[] {
    this.#spellings ??= [...new Set([...this.#texts].flatMap(spellings))];
    return this.#parent ? [...this.#spellings, ...this.#parent.#allSpellings()] : this.#spellings;
  }
}
