import type { Call, Handler, Interceptor } from "../provider/Call.ts";
import type { Reply } from "../provider/Reply.ts";
import { copy } from "../values/copy.ts";
import type { Value } from "../values/Value.ts";
import { fieldDifferences, placeOfCall, type ShadowError } from "./ShadowError.ts";

/** The n-th call of one method on one address. Whichever side comes first makes the entry. */
interface LogEntry {
  call: Call;
  request?: object;
  result?: { reply: Reply } | { error: unknown };
  replayed?: boolean;
  wake?: () => void;
}

/** What a shadow call rejects with if the real side never made it. */
export class UnmatchedCall extends Error {
  override name = "UnmatchedCall";
}

/** The calls of a real side, for its shadow to replay. */
export class CallLog {
  readonly #queues = new Map<string, { entries: LogEntry[]; real: number; shadow: number }>();
  readonly #errors: ShadowError[] = [];
  #closed = false;

  /** Logs a real call. The log shares no object with the caller. */
  readonly intercept: Interceptor = async (call, next) => {
    const entry = this.#next(call, "real");
    entry.request = copy(call.request);
    try {
      const reply = await next(call);
      entry.result = { reply: copy(reply) };
      return reply;
    } catch (error) {
      entry.result = { error };
      throw error;
    } finally {
      entry.wake?.();
    }
  };

  /** Waits for the matching real call and ends as it did, even if the arguments differ. */
  readonly replay: Handler = async (call) => {
    const entry = this.#next(call, "shadow");
    entry.replayed = true;
    let own = call.request;
    if (!entry.result && !this.#closed) {
      own = copy(own);
      await new Promise<void>((wake) => (entry.wake = wake));
    }
    const { method, address, block } = call;
    if (!entry.result) {
      const message = entry.request ? `the real ${method} had not ended at close` : `only the shadow called ${method}`;
      this.#errors.push({ ...placeOfCall(call), message, field: "request", path: [], actual: copy(own) as Value });
      throw new UnmatchedCall(`${address}: ${message}`);
    }
    for (const one of fieldDifferences(entry.request as object, own, block?.type))
      this.#errors.push({
        ...placeOfCall(call),
        message: `the sides gave ${method} another ${one.field}`,
        ...copy(one),
      });
    if ("error" in entry.result) throw entry.result.error;
    // The log's own copy, since an entry is replayed only once.
    return entry.result.reply;
  };

  /** Says that the real side is done, and releases every shadow call that waits. What is logged stays readable. */
  close(): void {
    this.#closed = true;
    for (const { entries } of this.#queues.values()) for (const entry of entries) entry.wake?.();
  }

  /** Every disagreement, with the real calls that were never replayed. Let the shadow finish first. */
  errors(): ShadowError[] {
    const unreplayed = [...this.#queues.values()].flatMap(({ entries }) => entries.filter((entry) => !entry.replayed));
    return this.#errors.concat(
      unreplayed.map(({ call, request }) => {
        const message = `only the real side called ${call.method}`;
        return { ...placeOfCall(call), message, field: "request", path: [], expected: request as Value };
      }),
    );
  }

  #next(call: Call, side: "real" | "shadow"): LogEntry {
    const key = `${call.method} ${call.address}`;
    let queue = this.#queues.get(key);
    if (!queue) this.#queues.set(key, (queue = { entries: [], real: 0, shadow: 0 }));
    return (queue.entries[queue[side]++] ??= { call });
  }
}
