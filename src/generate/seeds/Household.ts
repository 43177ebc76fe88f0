import { cached } from "../../values/cached.ts";
import { bareType } from "../../values/Schema.ts";
import { Family, type Parent } from "./Family.ts";
import type { Ground, Nursery } from "./Ground.ts";
import { Search } from "./Search.ts";

/** Beyond this many, a type gets no further parents. */
const MAX_FAMILY = 200;

/** The parents of one type, each with its own search. */
export class Household extends Family<Search> implements Nursery {
  /** The types that the user has not allowed, and that would have been made, in the order of their need. */
  readonly lacking = new Set<string>();
  readonly ground: Ground;
  readonly #slow = new Set<string>();
  readonly #alike = new Map<string, Parent>();

  constructor(ground: Ground) {
    super();
    this.ground = ground;
  }

  raise: Nursery["raise"] = (type, seed, sample, role) => {
    const key = JSON.stringify([type, seed.config, seed.after.map(({ address }) => address), role]);
    return cached(this.#alike, key, () => {
      const parent = this.add({
        type,
        sample,
        ignored: this.ground.catalogue.ignoredIn(type).filter((name) => this.ground.rootOf(type).member(name)),
        search: new Search(this, this.ground.optionsOf(type), [() => seed], true),
      });
      if (this.size > MAX_FAMILY || this.#slow.has(type)) parent.status = "failed";
      return parent;
    });
  };

  /** Gives up a parent that keeps its child waiting, and with it all others of its type. */
  dropSlow(parent: Parent): void {
    parent.status = "failed";
    this.#slow.add(parent.type);
  }

  lacks(type: string): void {
    // What a data source looks up must be made first.
    const made = this.ground.blockOf(bareType(type)) ? bareType(type) : type;
    if (!this.ground.allows(made)) this.lacking.add(made);
  }
}
