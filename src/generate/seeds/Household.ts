import type { Configuration } from "../../config/Configuration.ts";
import { focusCase, toCase } from "../../config/storedCase.ts";
import { UNIQUE } from "../../config/unique.ts";
import { saysCutOff } from "../../driver/errorWords.ts";
import type { InstanceResult } from "../../driver/Journal.ts";
import { formatDiagnostics } from "../../provider/formatDiagnostics.ts";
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
  /** Why the guard held a parent back, if it has. */
  doubt?: string;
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

  /** Learns from a run in which a fault may have `halted` at a node. True if a parent has kept the focus from being tried. */
  observe(configuration: Configuration, results: InstanceResult[], halted = ""): boolean {
    const present = Object.keys(configuration).flatMap((address) => this.at(address) ?? []);
    for (const result of results) {
      const parent = this.at(result.node);
      if (!parent) continue;
      // One that has been made before is refused for the sake of its like, and the newest of those gives way.
      const alike = present.filter(({ type }) => type === parent.type);
      if (parent.status === "proven" && result.stage && alike.length > 1) alike.at(-1)!.status = "failed";
      // Another run may have made it change its config since.
      const isCurrent = parent.config && this.nodesOf([parent])[result.node] === configuration[result.node];
      if (!isCurrent || parent.status !== "untried") continue;
      if (result.stage) this.#refused(parent, result);
      else if (result.state !== null) parent.status = "proven";
    }
    const broken = this.at(halted);
    // No wording says what to change, so another parent is likelier to do than another config.
    if (broken?.status === "untried") broken.status = "failed";
    return broken?.status === "failed" || results.some(({ node, stage, step }) => this.at(node) && stage && step === 0);
  }

  #refused(parent: Parent<Search>, result: InstanceResult): void {
    if (saysCutOff(formatDiagnostics(result.errors))) return this.dropSlow(parent);
    const plain = (text: string): string => text.replaceAll(UNIQUE + parent.mark, UNIQUE);
    const errors = result.errors.map((one) => ({ ...one, summary: plain(one.summary), detail: plain(one.detail) }));
    const own = toCase({ format: 1, resource: parent.type, steps: [{ op: "apply", config: parent.config! }] });
    parent.search.observe(focusCase(own), [{ ...result, step: 0, errors }]);
    parent.config = undefined;
    // A parent that is only a guess is no reason to ask for more.
    if (parent.search.doubt && parent.sample) this.doubt ??= `Its parent, a ${parent.type}: ${parent.search.doubt}`;
  }
}
