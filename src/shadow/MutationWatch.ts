import { RETURNED } from "../provider/Provider.ts";
import { copy } from "../values/copy.ts";
import { equal } from "../values/equal.ts";
import type { Type } from "../values/Type.ts";
import { fieldDifferences, type Mutation } from "./ShadowError.ts";

export interface CallInfo {
  method: string;
  address: string;
  /** The type of the resource's values, which makes paths more exact. */
  type?: Type;
}

interface Held {
  call: CallInfo;
  /** The objects that the provider has, and our copy of them. */
  live: object;
  snapshot: object;
}

/** Finds changes that in-process code makes to what it is given, or later to what it was given or returned. */
export class MutationWatch {
  readonly #held: Held[] = [];
  readonly #found: Mutation[] = [];

  /** Calls `invoke` with a copy of `snapshot`, which nobody may change. Resolves to the provider's own reply. */
  async call<Q extends object, R>(call: CallInfo, snapshot: Q, invoke: (request: Q) => Promise<R>): Promise<R> {
    const given: Held = { call, live: copy(snapshot), snapshot };
    let reply: R;
    try {
      reply = await invoke(given.live as Q);
    } finally {
      this.#compare(given, "during");
      this.#held.push(given);
    }
    const live = { result: typeof reply === "object" && reply !== null && RETURNED in reply ? reply[RETURNED] : reply };
    this.#held.push({ call, live, snapshot: copy(live) });
    return reply;
  }

  /** Every mutation up to now, each once. */
  mutations(): Mutation[] {
    for (const held of this.#held) this.#compare(held, "later");
    return [...this.#found];
  }

  #compare(held: Held, when: Mutation["when"]): void {
    if (equal(held.snapshot, held.live)) return;
    // Copy against copy, since a copy has lost the prototypes that user code may have used.
    const now = copy(held.live);
    const { method, address, type } = held.call;
    for (const one of fieldDifferences(held.snapshot, now, type)) this.#found.push({ method, address, when, ...one });
    held.snapshot = now;
  }
}
