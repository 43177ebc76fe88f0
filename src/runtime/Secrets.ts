import { withPlaceholder } from "../config/unique.ts";
import type { Interceptor } from "../provider/Call.ts";
import { formatValue } from "../values/formatValue.ts";
import { leavesOf, markerOf, type Input } from "../values/Input.ts";
import { canonicalText } from "../values/makeSet.ts";
import { mapObject } from "../values/mapObject.ts";
import type { Path } from "../values/Path.ts";
import { primitiveText } from "../values/primitiveText.ts";
import type { Block } from "../values/Schema.ts";
import { isSensitive, sensitiveLeaves, sensitiveNames } from "../values/sensitive.ts";
import { isObject, isUnknown, unwrap, type Value } from "../values/Value.ts";
import { credentialsIn, loginsIn } from "./credentials.ts";
import { isDistinct, labelledValues, spellings, withoutEncoded } from "./echoes.ts";

const HIDDEN = "(sensitive)";
const PLAIN_WORD = /^[a-z]{1,11}$/;

/** A secret may be written as a number, and reach the provider as a string. */
function textOf(leaf: Input): string {
  return primitiveText(leaf as Value) ?? "";
}

/** What must not be shown. A run has one set, and each sequence a set of its own inside that, so that none grows. */
export class Secrets {
  readonly #parent?: Secrets;
  readonly #values = new Set<string>();
  readonly #texts = new Set<string>();
  readonly #generated = new Set<string>();
  readonly #blocks = new Set<Block>();
  #spellings?: string[];

  constructor(parent?: Secrets) {
    this.#parent = parent;
  }

  /** Adds every value of a provider config or an environment. Plain words such as `postgres` stay readable in text. */
  addSettings(settings: Input): void {
    for (const text of leavesOf(settings).map(textOf)) if (!PLAIN_WORD.test(text)) this.#addWithParts(text, true);
    for (const login of loginsIn(settings)) this.#addText(login);
  }

  /** Adds the sensitive attributes of what a user gave or a provider returned. */
  addSensitive(block: Block, data: Input | Value, returned = false): void {
    this.#blocks.add(block);
    for (const leaf of sensitiveLeaves(block, data)) this.add(leaf, returned);
  }

  /** What a provider has `returned` may be made of our own random names, so no part of it is a secret by its looks. */
  add(leaf: Input, returned = false): void {
    const key = canonicalText(leaf as Value);
    if (this.#generated.has(key) || this.#values.has(key)) return;
    this.#values.add(key);
    this.#addWithParts(textOf(leaf), !returned);
  }

  /** Says that the sensitive attributes of a config were generated, unless they are secrets already. */
  allowGenerated(block: Block, config: Input): void {
    this.#blocks.add(block);
    for (const leaf of sensitiveLeaves(block, config))
      if (!this.#has(leaf) && !(typeof leaf === "string" && this.#has(withPlaceholder(leaf))))
        this.#generated.add(canonicalText(leaf as Value));
  }

  /** Takes in the secrets of each call. A refusal may quote one that no reply has held yet. */
  readonly intercept: Interceptor = async (call, next) => {
    const { row, block } = call;
    if (!block) return next(call);
    this.addSensitive(block, row.config?.(call.request) ?? null);
    const reply = await next(call);
    this.addSensitive(block, row.value?.(reply) ?? null, true);
    return reply;
  };

  /** Free text without the secrets in it, nor what it labels with the name of a sensitive attribute. */
  scrub(text: string): string {
    const names = /[:=] ?\\?"/.test(text) ? this.#allNames() : [];
    const known = this.#withoutKnown(text);
    return names.length > 0 ? known.replace(labelledValues(names), `$1${HIDDEN}`) : known;
  }

  #allNames(): string[] {
    const own = [...this.#blocks].flatMap((block) => [...sensitiveNames(block)]);
    return this.#parent ? [...own, ...this.#parent.#allNames()] : own;
  }

  #withoutKnown(text: string): string {
    const all = this.#allSpellings();
    if (all.length === 0) return text;
    // Longest first, so that a secret which holds another goes whole.
    const found = all.filter((spelling) => text.includes(spelling)).sort((a, b) => b.length - a.length);
    const plain = found.reduce((scrubbed, one) => scrubbed.replaceAll(one, HIDDEN), text);
    return withoutEncoded(plain, (decoded) => all.some((spelling) => decoded.includes(spelling)), HIDDEN);
  }

  /** A value as text that may be shown. `path` is its place in an object of `block`. */
  show(value: Value | undefined, block?: Block, path: Path = []): string {
    const hide = (wrapped: Value, at: Path): Value => {
      const one = unwrap(wrapped);
      if (one === null || isUnknown(one)) return one;
      if (Array.isArray(one)) return one.map((element) => hide(element, at));
      if (isSensitive(block, at) && !this.#generated.has(canonicalText(one))) return HIDDEN;
      if (!isObject(one)) return typeof one === "string" ? this.scrub(one) : one;
      const hidden = Object.entries(mapObject(one, (inner, key) => hide(inner, [...at, key])));
      return Object.fromEntries(hidden.map(([key, inner]) => [this.scrub(key), inner]));
    };
    return formatValue(value === undefined ? value : hide(value, path)).replaceAll(`"${HIDDEN}"`, HIDDEN);
  }

  /** True if a leaf of a config at this path is a secret or holds one. */
  covers(leaf: Input, block: Block | undefined, path: Path): boolean {
    if (leaf === null || (markerOf(leaf) ?? "$number") !== "$number") return false;
    return (
      (isSensitive(block, path) && this.#has(leaf)) || (typeof leaf === "string" && this.#withoutKnown(leaf) !== leaf)
    );
  }

  #has(leaf: Input): boolean {
    return this.#values.has(canonicalText(leaf as Value)) || (this.#parent !== undefined && this.#parent.#has(leaf));
  }

  #addWithParts(text: string, given: boolean): void {
    if (!isDistinct(text)) return;
    this.#addText(text);
    // In `postgres://me:postgres@db` the password is a word that has other uses.
    const isWord = (part: string): boolean =>
      PLAIN_WORD.test(part) && (!given || text.indexOf(part) !== text.lastIndexOf(part));
    for (const part of credentialsIn(text, given))
      if (!isWord(part) && !this.#generated.has(canonicalText(part))) this.#addText(part);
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
