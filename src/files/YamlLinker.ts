import { isAlias, isCollection, isNode, isPair, isScalar, type Node, type YAMLMap } from "yaml";
import { MAX_DEPTH } from "../values/Input.ts";

/** How many values the aliases of one file may stand for. */
const MAX_REPEATED = 1_000_000;
/** A long string counts as one more value for each so many characters. */
const CHARACTERS_PER_VALUE = 64;

interface Anchor {
  node: Node;
  /** In values, with its own aliases written out. Unset until its end is reached. */
  size?: number;
}

/**
 * Puts each anchored node in the place of its aliases, and refuses repeated keys. The library takes quadratic time for
 * both, and limits how often an anchor is used where the harm is in how much that adds up to.
 */
export class YamlLinker {
  readonly #fail: (offset: number, problem: string) => never;
  readonly #anchors = new Map<string, Anchor>();
  #size = 0;
  #repeated = 0;

  constructor(fail: (offset: number, problem: string) => never) {
    this.#fail = fail;
  }

  /** Takes the contents of one document. */
  link(contents: Node): void {
    this.#anchors.clear();
    this.#linked(contents, 0);
  }

  #refuse(node: Node, problem: string): never {
    return this.#fail(node.range?.[0] ?? 0, problem);
  }

  #linked(node: unknown, depth: number): unknown {
    if (!isNode(node)) return node;
    if (depth > MAX_DEPTH) this.#refuse(node, `nested more than ${MAX_DEPTH} levels deep, which is the limit`);
    if (isAlias(node)) return this.#target(node, this.#anchors.get(node.source));
    if (node.anchor && isScalar(node) && node.value === null && !node.source)
      this.#refuse(node, "an anchor has no value; quote a string that begins with &");
    const [anchor, before]: [Anchor, number] = [{ node }, this.#size];
    if (node.anchor) this.#anchors.set(node.anchor, anchor);
    this.#size += 1 + (isScalar(node) ? Math.floor((node.source?.length ?? 0) / CHARACTERS_PER_VALUE) : 0);
    if (isCollection(node)) {
      const keys = new Set<string>();
      node.items = node.items.map((item) => {
        if (!isPair(item)) return this.#linked(item, depth + 1);
        const written = isNode(item.key) ? item.key : node;
        item.key = this.#linked(item.key, depth + 1);
        this.#checkKey(item.key, written, keys);
        item.value = this.#linked(item.value, depth + 1);
        return item;
      }) as YAMLMap["items"];
    }
    anchor.size = this.#size - before;
    return node;
  }

  #target(alias: Node, anchor?: Anchor): Node {
    if (!anchor) this.#refuse(alias, "no anchor comes before this alias; quote a string that begins with *");
    if (anchor.size === undefined) this.#refuse(alias, "an alias is inside its own anchor");
    this.#size += anchor.size;
    this.#repeated += anchor.size;
    if (this.#repeated > MAX_REPEATED)
      this.#refuse(alias, `its aliases stand for more than ${MAX_REPEATED.toLocaleString("en")} values, the limit`);
    return anchor.node;
  }

  #checkKey(key: unknown, written: Node, keys: Set<string>): void {
    if (!isScalar(key)) this.#refuse(written, "a key must be a string; quote one that begins with { or [");
    // That is `<<`, which a map may have several of.
    if (typeof key.value === "symbol") return;
    const text = key.value !== null && typeof key.value === "object" ? (key.value = key.source) : key.value;
    if (keys.has(String(text))) this.#refuse(written, `the key ${JSON.stringify(String(text))} appears twice`);
    keys.add(String(text));
  }
}
