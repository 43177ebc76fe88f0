import type { Held, Keeper, Maker, Stored } from "../driver/Keeper.ts";
import type { Call, Interceptor, Owner } from "../provider/Call.ts";
import { ProviderFailure } from "../provider/ProviderFailure.ts";
import { errorsIn, type Reply } from "../provider/Reply.ts";
import { cached } from "../values/cached.ts";
import { equal } from "../values/equal.ts";
import type { Block } from "../values/Schema.ts";
import { parseStateJson } from "../values/stateJson.ts";
import { messageOf } from "../values/UsageError.ts";
import type { Value, ValueObject } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import type { Harness, ProviderSetup } from "./Harness.ts";
import type { Ledger } from "./Ledger.ts";
import type { Secrets } from "./Secrets.ts";

/** How many of an object's past states are kept, to find it by if its last one is wrong. */
const EARLIER_STATES = 3;

/** An object or config as it may be listed: what identifies it first, and nothing that is unset. */
export function describeObject(value: Value, block: Block | undefined, secrets: Secrets): string {
  const { id = null, name = null, ...rest } = value as ValueObject;
  const set = Object.entries({ id, name, ...rest }).filter(([, one]) => one !== null);
  return secrets.show(Object.fromEntries(set), block);
}

/** One object that a sequence has made, or has tried to. */
interface Tracked {
  /** The call that created it. */
  call: Call;
  maker: Maker & { setup: ProviderSetup };
  /** Its last few states, oldest first. Empty if it does not exist. */
  states: Stored[];
  /** The config of a create that has not answered, as it may be shown. */
  creating?: string;
  /** A refresh denied it, although nobody deleted it. */
  vanished?: boolean;
  /** The same object as the release had it before a handover. */
  before?: Tracked;
  /** As the ledger has it. */
  rank?: number;
  write: ReturnType<Ledger["entry"]>;
}

/** Answers for what one sequence creates: keeps it in the ledger, and sees it destroyed whatever happens. */
export class Cleanup {
  /** By the address of its instance, each create that never answered and may have reached a backend. */
  readonly unknownCreates = new Map<string, string[]>();
  leaked = false;
  readonly #harness: Harness;
  readonly #keeper: Keeper;
  readonly #secrets: Secrets;
  readonly #objects = new Map<Owner, Tracked>();

  constructor(harness: Harness, keeper: Keeper, secrets: Secrets) {
    this.#harness = harness;
    this.#keeper = keeper;
    this.#secrets = secrets;
  }

  /** Follows the objects in the calls to one provider. A create is in the ledger before it is sent. */
  interceptor(maker: Tracked["maker"]): Interceptor {
    return async (call, next) => {
      const { owner, row, change } = call;
      if (!owner || !(change || row.reads)) return next(call);
      const object = cached(this.#objects, owner, () => ({
        call,
        maker,
        states: [],
        write: this.#harness.ledger.entry(),
      }));
      if (change === "create" && maker.setup.backend) {
        object.creating = describeObject(row.config?.(call.request) ?? {}, call.block, this.#secrets);
        this.#record(object);
      }
      try {
        const reply = await next(call);
        this.#take(object, maker, call, reply);
        return reply;
      } catch (error) {
        if (!(error instanceof ProviderFailure)) this.#take(object, maker, call);
        else if (error.partial) this.#take(object, maker, call, error.partial);
        throw error;
      }
    };
  }

  readonly disown = (owner?: Owner): void => {
    const object = owner && this.#objects.get(owner);
    if (object) this.#record(Object.assign(object, { states: [] }));
  };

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
      this.#tearDown(object).then(
        () => (resisting.delete(object), this.#record(Object.assign(object, { states: [] }))),
        (error: unknown) => resisting.set(object, error),
      );
    let mayBeFreed = false;
    for (const object of objects.filter(({ states }) => states.length > 0)) {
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
    for (const object of objects) {
      if (resisting.has(object)) this.#noteLeak(object, resisting.get(object));
      const { call, creating } = object;
      this.#record(Object.assign(object, { creating: undefined }));
      if (creating === undefined) continue;
      cached(this.unknownCreates, call.address, (): string[] => []).push(creating);
      this.#harness.unknownCreates.push({
        resource: call.type,
        object: creating,
        reason: "its create gave no usable answer",
      });
    }
  }

  /** Without a reply, the call never reached the provider. */
  #take(object: Tracked, maker: Tracked["maker"], call: Call, reply?: Reply): void {
    const failed = !reply || errorsIn(reply.diagnostics).length > 0;
    if (failed && !call.change) return;
    const last = object.states.at(-1);
    let stored;
    try {
      stored = reply && this.#keeper.store(call, reply, { schema: maker.schema, last });
    } catch (error) {
      // What cannot be stored is as good as no answer.
      if (error instanceof ValueError) return;
      throw error;
    }
    if (stored && maker !== object.maker) Object.assign(object, { before: { ...object }, maker, states: [] });
    if (stored) {
      const others = object.states.filter(({ json }) => json !== stored.json);
      object.states = [...others.slice(-EARLIER_STATES), stored];
    } else if (call.change === "delete" && !failed) object.states = [];
    if (stored !== undefined && (stored || !call.change)) object.vanished = !stored;
    object.creating = undefined;
    if (call.change || object.rank !== call.owner?.rank || !equal(last, object.states.at(-1))) this.#record(object);
  }

  /** What a candidate cannot get rid of, the release that made it may. */
  async #tearDown({ call, maker, states, before }: Tracked): Promise<void> {
    if (states.length === 0) return;
    try {
      await this.#keeper.tearDown(maker, call.type, heldOf(states));
    } catch (error) {
      if (!before) throw error;
      await this.#tearDown(before);
    }
  }

  #noteLeak(object: Tracked, error: unknown): void {
    const { call, maker, states, vanished } = object;
    // A plugin without a backend keeps nothing outside its scratch directory, which is emptied anyway.
    if (vanished || (!maker.setup.backend && maker.setup.executable)) return void (object.states = []);
    this.leaked = true;
    const shown = describeObject(parseStateJson(heldOf(states).json) as Value, call.block, this.#secrets);
    this.#harness.leaks.push({ resource: call.type, object: shown, reason: this.#secrets.scrub(messageOf(error)) });
  }

  #record(object: Tracked): void {
    const { call, maker, states, creating, write } = object;
    const rank = (object.rank = call.owner?.rank);
    const { backend, executable, config, env, dynamic } = maker.setup;
    // Without a backend there is nothing that could outlive the scratch directory.
    if (!backend) return;
    const objects = states.length > 0 ? [heldOf(states)] : [];
    write({
      provider: { executable, config, env, dynamic },
      type: call.type,
      objects,
      creating,
      rank,
    });
  }
}

function heldOf(states: Stored[]): Held {
  return { ...(states.at(-1) as Stored), earlier: states.slice(0, -1) };
}
