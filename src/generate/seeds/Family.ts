import type { Configuration, Node } from "../../config/Configuration.ts";
import { parseLink } from "../../config/Link.ts";
import { referencesIn } from "../../config/references.ts";
import { UNIQUE } from "../../config/unique.ts";
import { mapLeaves, type Input, type InputObject } from "../../values/Input.ts";
import { joinParts, partsOf } from "../../config/variables.ts";
import type { Sample } from "./Catalogue.ts";

/** Finds a config for a parent. */
export interface ParentSearch {
  /** Parents that must be there first, though the config does not refer to them. */
  after: Parent[];
  /** Undefined once it has given up. */
  nextConfig(): Promise<InputObject | undefined>;
}

/** An object that is made for another to live in or refer to. */
export interface Parent<Search extends ParentSearch = ParentSearch> {
  address: string;
  type: string;
  /** What follows the placeholder in its config, so that no other object of a case has its name. */
  mark: string;
  sample?: Sample;
  search: Search;
  /** The attributes that a child may change. */
  ignored: string[];
  /** Unset while a new one is to be found. */
  config?: InputObject;
  status: "untried" | "proven" | "failed";
}

/** The parents of one type's cases. Each case has those that it needs. */
export class Family<Search extends ParentSearch = ParentSearch> {
  readonly #parents = new Map<string, Parent<Search>>();
  readonly #nodes = new Map<string, Node>();

  get size(): number {
    return this.#parents.size;
  }

  add(own: Pick<Parent<Search>, "type" | "sample" | "search" | "ignored" | "config">): Parent<Search> {
    const number = this.#parents.size + 1;
    const parent = { ...own, address: `${own.type}.parent_${number}`, mark: `p${number}`, status: "untried" as const };
    this.#parents.set(parent.address, parent);
    return parent;
  }

  at(address: string): Parent<Search> | undefined {
    return this.#parents.get(address);
  }

  /** The parent that a reference leads to, unless it leads into the user's fixture. */
  readonly target = (reference: string): Parent<Search> | undefined => this.at(parseLink(reference).target);

  /** The parents that an input refers to. */
  referredBy(input: Input): Parent<Search>[] {
    return [...new Set(referencesIn(input).flatMap((reference) => this.target(reference) ?? []))];
  }

  /** All that an input needs, each after what that needs itself. Of those to come `after`, it needs the ones that share a parent with it. */
  neededBy(input: Input, after: Parent[] = [], open: Parent[] = []): Parent<Search>[] {
    const withOwn = (parent: Parent): Parent<Search>[] =>
      open.includes(parent)
        ? []
        : [...this.neededBy(parent.config ?? null, parent.search.after, [...open, parent]), this.at(parent.address)!];
    const referred = this.referredBy(input).flatMap(withOwn);
    const beside = after
      .map(withOwn)
      .filter((all) => all.length === 1 || all.some((one) => referred.includes(one)))
      .filter((all) => all.every(({ status }) => status !== "failed"));
    return [...new Set([...referred, ...beside.flat()])];
  }

  /** True if an input needs a parent that cannot be made. */
  readonly isLost = (input: Input): boolean => this.neededBy(input).some(({ status }) => status === "failed");

  /** Finds a config for each parent that an input needs. False if one that it cannot do without has none. */
  async settle(input: Input, after: Parent[]): Promise<boolean> {
    for (;;) {
      const needed = this.neededBy(input, after);
      if (needed.some(({ status }) => status === "failed")) return false;
      const open = needed.find(({ config }) => !config);
      if (!open) return true;
      open.config = await open.search.nextConfig();
      if (!open.config) open.status = "failed";
    }
  }

  /** Settled parents as nodes, oldest first. A parent that has not changed gives the same object. */
  nodesOf(parents: Parent[]): Configuration {
    const ordered = [...this.#parents.values()].filter((parent) => parents.includes(parent));
    return Object.fromEntries(ordered.map((parent) => [parent.address, this.#nodeOf(parent)]));
  }

  #nodeOf(parent: Parent): Node {
    const { address, config = {}, mark, search, ignored } = parent;
    const marked = (part: Input): Input => (typeof part === "string" ? part.replaceAll(UNIQUE, UNIQUE + mark) : part);
    const referred = this.neededBy(config, [], [parent]);
    const beside = this.neededBy(config, search.after, [parent]).filter((one) => !referred.includes(one));
    const node: Node = {
      config: mapLeaves(config, (leaf) =>
        partsOf(leaf).length > 1 ? joinParts(partsOf(leaf).map(marked)) : marked(leaf),
      ) as InputObject,
      ...(beside.length > 0 && { dependsOn: beside.map((one) => one.address) }),
      ...(ignored.length > 0 && { ignoreChanges: ignored }),
      generated: true,
    };
    const key = JSON.stringify([address, node]);
    if (!this.#nodes.has(key)) this.#nodes.set(key, node);
    return this.#nodes.get(key)!;
  }
}
