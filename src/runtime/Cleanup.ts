import type { Keeper } from "../driver/Keeper.ts";
import type { Interceptor, Owner } from "../provider/Call.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { cached } from "../values/cached.ts";
import { messageOf } from "../values/UsageError.ts";
import { getRidOf } from "./getRidOf.ts";
import type { Harness } from "./Harness.ts";
import { Remains } from "./Remains.ts";
import type { Secrets } from "./Secrets.ts";
import { Tracked, type OwnMaker } from "./Tracked.ts";

/** Answers for what one sequence creates: keeps it in the ledger, and sees it destroyed whatever happens. */
export class Cleanup {
  /** By the address of its instance, each create or update that may have left an object which cannot be found. */
  readonly unknownCreates = new Map<string, string[]>();
  /** Something could not be destroyed, and no parent will take it along. */
  leaked = false;
  readonly #harness: Harness;
  readonly #keeper: Keeper;
  readonly #secrets: Secrets;
  readonly #remains: Remains;
  readonly #objects = new Map<Owner, Tracked>();

  constructor(harness: Harness, keeper: Keeper, secrets: Secrets) {
    this.#harness = harness;
    this.#keeper = keeper;
    this.#secrets = secrets;
    this.#remains = Remains.of(harness);
  }

  /** Follows the objects in the calls to one provider. A create is in the ledger before it is sent. */
  interceptor(maker: OwnMaker): Interceptor {
    return async (call, next) => {
      const { owner, row, change } = call;
      if (!owner || !(change || row.reads)) return next(call);
      const object = cached(
        this.#objects,
        owner,
        () => new Tracked(call, maker, this.#keeper, this.#secrets, this.#harness.ledger),
      );
      this.#remains.live.add(object);
      if (object.isSuspect)
        return change === "delete" ? this.#keeper.searcher!.emptied({ diagnostics: [] }) : next(call);
      const doubt = object.begin(maker, call);
      let reply;
      try {
        reply = await next(call);
      } catch (error) {
        if (!(error instanceof ProviderFailure)) {
          // The call never reached the provider.
          object.dismiss(doubt);
          object.record();
        } else if (error.partial) error.partial = object.take(maker, call, error.partial, doubt);
        else if (doubt && error.kind !== "timeout") doubt.outcome = "lost";
        if (doubt && error instanceof ProviderFailure) doubt.outOfTime = error.outOfTime;
        throw error;
      }
      return object.take(maker, call, reply, doubt);
    };
  }

  readonly disown = (owner?: Owner): void => (owner && this.#objects.get(owner))?.forget();

  /**
   * Destroys whatever is left, dependants first. What resists is added to the harness's leaks, and stays in the ledger.
   * A changed config can lock an object or what lives in it, so once something resists, the changes are undone.
   */
  async release(): Promise<void> {
    const owners = [...this.#objects.keys()].sort((a, b) => a.rank - b.rank);
    let changed = owners.filter(({ revert }) => revert);
    const objects = owners.toReversed().map((owner) => this.#objects.get(owner) as Tracked);
    const resisting = new Map<Tracked, unknown>();
    const attempt = (object: Tracked): Promise<unknown> =>
      getRidOf(object)
        .then(
          () => void resisting.delete(object),
          (error: unknown) => (resisting.set(object, error), this.#remains.noteRead(object)),
        )
        .then(() => object.record())
        // A ledger that cannot be written must not keep the others from being destroyed.
        .catch(() => {});
    let mayBeFreed = false;
    for (const object of objects.filter(isLeft)) {
      await attempt(object);
      if (resisting.has(object) && changed.length > 0) {
        for (const one of changed) if (this.#objects.get(one)?.states.length) await one.revert?.().catch(() => {});
        changed = [];
        await attempt(object);
      }
      mayBeFreed ||= resisting.size > 0 && !resisting.has(object);
    }
    // An object may have been in the way of one that nothing says it depends on.
    for (const object of mayBeFreed ? [...resisting.keys()] : []) await attempt(object);
    await this.#account(objects, resisting);
  }

  /** Lists what is left, and takes off the run's lists what has gone with these objects. */
  async #account(objects: Tracked[], resisting: Map<Tracked, unknown>): Promise<void> {
    const [remains, { leaks, unknownCreates, failedCreates }] = [this.#remains, this.#harness];
    for (const object of objects) {
      remains.live.delete(object);
      if (resisting.has(object)) remains.list(object, leaks, object.describe(), messageOf(resisting.get(object)));
      else
        for (const { shown, outcome, said = "", outOfTime } of object.doubts)
          if (outOfTime) remains.list(object, unknownCreates, shown, OUT_OF_TIME).outOfTime = true;
          else if (outcome === "failed") remains.list(object, failedCreates, shown, said);
          else remains.list(object, unknownCreates, shown, IN_DOUBT);
    }
    await remains.bury(objects.filter((object) => !isLeft(object)));
    for (const object of objects.filter(isLeft)) {
      if (resisting.has(object)) this.leaked ||= !remains.hasLiveParent(object);
      else
        cached(this.unknownCreates, object.call.address, (): string[] => []).push(
          ...object.doubts.flatMap(({ shown, outcome, outOfTime }) => (outcome === "failed" || outOfTime ? [] : shown)),
        );
    }
  }
}

const OUT_OF_TIME = "its apply was ended for the time budget, and the backend may finish it yet";
const IN_DOUBT = "its apply did not say what it had made, and no such object could be shown to be ours or to be gone";

function isLeft({ states, doubts }: Tracked): boolean {
  return states.length + doubts.length > 0;
}
