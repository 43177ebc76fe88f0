import type { Call, Interceptor } from "../provider/Call.ts";
import { RETURNED, type Reply } from "../provider/Reply.ts";
import { copy } from "../values/copy.ts";
import { equal } from "../values/equal.ts";
import { fieldDifferences, placeOfCall, type Mutation } from "./ShadowError.ts";

interface Watched {
  call: Call;
  /** The objects that the provider has, and our copy of them. */
  live: object;
  snapshot: object;
}

/** Finds changes that in-process code makes to what it is given, or later to what it was given or returned. */
export class MutationWatch {
  readonly #watched: Watched[] = [];
  readonly #found: Mutation[] = [];

  /** The caller and the provider share no object. */
  readonly intercept: Interceptor = async (call, next) => {
    const given: Watched = { call, live: copy(call.request), snapshot: copy(call.request) };
    let reply: Reply;
    try {
      reply = await next({ ...call, request: given.live });
    } finally {
      this.#compare(given, "during");
      this.#watched.push(given);
    }
    const live = { result: RETURNED in reply ? reply[RETURNED] : reply };
    this.#watched.push({ call, live, snapshot: copy(live) });
    return copy(reply);
  };

  /** Every mutation up to now, each once. */
  mutations(): Mutation[] {
    for (const watched of this.#watched) this.#compare(watched, "later");
    return [...this.#found];
  }

  #compare(watched: Watched, when: Mutation["when"]): void {
    const { call, live, snapshot } = watched;
    if (equal(snapshot, live)) return;
    // Copy against copy, since a copy has lost the prototypes that user code may have used.
    watched.snapshot = copy(live);
    for (const one of fieldDifferences(snapshot, watched.snapshot, call.block?.type))
      this.#found.push({ ...placeOfCall(call), when, ...one });
  }
}
