import type { Maker, Stored } from "../driver/Keeper.ts";
import { cached } from "../values/cached.ts";
import type { Doubt } from "./Doubt.ts";
import { getRidOf } from "./getRidOf.ts";
import type { Harness, Leak } from "./Harness.ts";
import { errorOf, isGoneWith, livesIn } from "./isGoneWith.ts";
import type { Tracked } from "./Tracked.ts";
import { withMaker } from "./withMaker.ts";

const all = new WeakMap<Harness, Remains>();

/** The objects of a whole run that are not yet struck out, since one that is listed may go with a parent later. */
export class Remains {
  /** Those of the sequences and fixtures that have not been released. */
  readonly live = new Set<Tracked>();
  readonly #harness: Harness;
  readonly #listed = new Map<Tracked, Leak[]>();
  /** What was destroyed in the release that listed each. */
  readonly #neighbours = new WeakMap<Tracked, Stored[]>();

  private constructor(harness: Harness) {
    this.#harness = harness;
  }

  static of(harness: Harness): Remains {
    return cached(all, harness, () => new Remains(harness));
  }

  /** Adds an object to the harness's leaks, unknown creates or failed creates. */
  list(object: Tracked, list: Leak[], shown: string, reason: string): Leak {
    const { call, maker, before, secrets } = object;
    // After a handover, the release has tried as well.
    const ofRelease = (before?.maker ?? maker).isRelease || undefined;
    const leak = { resource: call.type, object: shown, reason: secrets.scrub(reason), ...(ofRelease && { ofRelease }) };
    list.push(leak);
    cached(this.#listed, object, (): Leak[] => []).push(leak);
    return leak;
  }

  /** True if it lives in an object of ours that is still to be destroyed. */
  hasLiveParent(object: Tracked): boolean {
    return object.call.owner?.ours === true && livesIn(object.last as Stored, statesOf(this.live));
  }

  /** Notes how a read of an object that resists ends, while a parent of it is still there. */
  async noteRead(object: Tracked): Promise<void> {
    const { keeper, maker, call, last } = object;
    const standing = statesOf([...this.live].filter(({ states }) => states.length > 0));
    if (last && livesIn(last, standing)) object.readError = await errorOf(keeper.exists(maker, call.type, last));
  }

  /** Takes objects that are gone, and strikes out what was listed and has gone with them, or can be shown gone by now. */
  async bury(gone: Tracked[]): Promise<void> {
    for (const object of [...this.#listed.keys()]) {
      cached(this.#neighbours, object, () => statesOf(gone));
      if (!(await this.#isGone(object, statesOf(gone))) && !(await this.#searchAgain(object))) continue;
      for (const leak of this.#listed.get(object) ?? [])
        for (const list of [this.#harness.leaks, this.#harness.unknownCreates, this.#harness.failedCreates])
          if (list.includes(leak)) list.splice(list.indexOf(leak), 1);
      this.#listed.delete(object);
      object.forget();
      return this.bury([...gone, object]);
    }
  }

  /** Once later creates have shown how IDs are made, an earlier one's object may be found, or shown not to be there. */
  async #searchAgain(object: Tracked): Promise<boolean> {
    let isClearer = false;
    for (const doubt of object.states.length > 0 ? [] : object.doubts) {
      const lead = doubt.lead?.certain === false ? doubt.relead?.() : undefined;
      if (lead?.certain) [doubt.lead, isClearer] = [lead, true];
    }
    if (!isClearer) return false;
    const { maker, secrets } = object;
    await withMaker(this.#harness, maker.setup, secrets, (own) => getRidOf(object, own)).catch(() => {});
    object.record();
    // Not every parent takes along what lives in it, so that is believed only after the search.
    return (
      object.states.length + object.doubts.length === 0 || this.#isGone(object, this.#neighbours.get(object) ?? [])
    );
  }

  async #isGone(object: Tracked, gone: Stored[]): Promise<boolean> {
    const { keeper, call, maker, states, secrets } = object;
    const state = states.at(-1);
    if (!state)
      return (
        object.doubts.length > 0 &&
        object.doubts.every((doubt) => likelyStates(doubt).some((one) => livesIn(one, gone)))
      );
    const exists = (own: Maker): Promise<boolean> => keeper.exists(own, call.type, state);
    return isGoneWith(state, gone, () => withMaker(this.#harness, maker.setup, secrets, exists), object.readError);
  }
}

function statesOf(objects: Iterable<Tracked>): Stored[] {
  return [...objects].flatMap(({ last }) => last ?? []);
}

/** Of an object whose apply did not say what it made. */
function likelyStates({ suspect, lead }: Doubt): Stored[] {
  if (suspect || !lead?.certain) return suspect ? [suspect] : [];
  return [{ ...lead.state, json: JSON.stringify({ ...JSON.parse(lead.state.json), id: lead.ids[0] }) }];
}
