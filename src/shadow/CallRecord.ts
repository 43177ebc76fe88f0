import { copy } from "../values/copy.ts";
import type { Value } from "../values/Value.ts";
import { MutationWatch, type CallInfo } from "./MutationWatch.ts";
import { fieldDifferences, type Mutation, type ShadowError } from "./ShadowError.ts";

type Result = { reply: unknown } | { error: unknown };

/** The n-th call of one method on one address. Whichever side comes first makes the entry. */
interface Entry {
  call: CallInfo;
  request?: object;
  result?: Result;
  replayed?: boolean;
  wake?: () => void;
}

/** What a shadow call rejects with if the real side never made it. */
export class UnmatchedCall extends Error {
  override name = "UnmatchedCall";
}

/** The calls of a real side, for its shadow to replay. */
export class CallRecord {
  readonly #queues = new Map<string, { entries: Entry[]; real: number; shadow: number }>();
  readonly #errors: ShadowError[] = [];
  readonly #watch?: MutationWatch;
  #closed = false;

  /** @param isolated The real side runs in another process, so there is no mutation to watch for. */
  constructor(isolated = false) {
    if (!isolated) this.#watch = new MutationWatch();
  }

  /** Makes a real call and records it. The caller, the callee and the record share no object. */
  async real<Q extends object, R>(call: CallInfo, request: Q, invoke: (request: Q) => Promise<R>): Promise<R> {
    const entry = this.#next(call, "real");
    const snapshot = (entry.request = copy(request));
    try {
      const reply = await (this.#watch ? this.#watch.call(call, snapshot, invoke) : invoke(request));
      entry.result = { reply: copy(reply) };
      return this.#watch ? copy(reply) : reply;
    } catch (error) {
      entry.result = { error };
      throw error;
    } finally {
      entry.wake?.();
    }
  }

  /** Waits for the matching real call and ends as it did, even if the arguments differ. */
  async replay<R>(call: CallInfo, request: object): Promise<R> {
    const entry = this.#next(call, "shadow");
    entry.replayed = true;
    let own = request;
    if (!entry.result && !this.#closed) {
      own = copy(request);
      await new Promise<void>((wake) => (entry.wake = wake));
    }
    const { method, address, type } = call;
    if (!entry.result) {
      const message = entry.request ? `the real ${method} had not ended at close` : `only the shadow called ${method}`;
      this.#errors.push({ method, address, message, field: "request", path: [], actual: copy(own) as Value });
      throw new UnmatchedCall(`${address}: ${message}`);
    }
    for (const one of fieldDifferences(entry.request as object, own, type)) {
      this.#errors.push({ method, address, message: `the sides gave ${method} another ${one.field}`, ...copy(one) });
    }
    if ("error" in entry.result) throw entry.result.error;
    return copy(entry.result.reply as R);
  }

  /** Says that the real side is done, and releases every shadow call that waits. What is recorded stays readable. */
  close(): void {
    this.#closed = true;
    for (const { entries } of this.#queues.values()) for (const entry of entries) entry.wake?.();
  }

  /** Every disagreement, with the real calls that were never replayed. Let the shadow finish first. */
  errors(): ShadowError[] {
    if (!this.#closed) throw new Error("shadow errors can be read only after close");
    const unreplayed = [...this.#queues.values()].flatMap(({ entries }) => entries.filter((entry) => !entry.replayed));
    return this.#errors.concat(
      unreplayed.map(({ call: { method, address }, request }) => {
        const message = `only the real side called ${method}`;
        return { method, address, message, field: "request", path: [], expected: request as Value };
      }),
    );
  }

  mutations(): Mutation[] {
    return this.#watch?.mutations() ?? [];
  }

  #next(call: CallInfo, side: "real" | "shadow"): Entry {
    const key = `${call.method} ${call.address}`;
    let queue = this.#queues.get(key);
    if (!queue) this.#queues.set(key, (queue = { entries: [], real: 0, shadow: 0 }));
    return (queue.entries[queue[side]++] ??= { call });
  }
}
