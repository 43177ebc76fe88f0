import type { Call, Handler } from "../provider/Call.ts";
import type { Reply } from "../provider/Reply.ts";
import type { ProviderSchema } from "../values/Schema.ts";

/** An object as the state file holds it. Any later release of the provider must be able to load it. */
export interface Stored {
  version: number;
  json: string;
  private: string;
  identity?: { version: number; json: string };
  tainted: boolean;
}

/** An object, with the states that it had before, oldest first. */
export interface Held extends Stored {
  earlier?: Stored[];
}

/** The provider that answers for an object. */
export interface Maker {
  handler: Handler;
  schema: ProviderSchema;
  /** The next call goes to a fresh process. */
  renew(): Promise<void>;
}

/** What it takes to keep track of one protocol's objects, and to get rid of them. */
export interface Keeper {
  /**
   * The object in a reply. Null if it has none, and undefined if it says nothing of that. Throws `ValueError` if there
   * may be one that cannot be stored.
   */
  store(call: Call, reply: Reply, known: { schema: ProviderSchema; last?: Stored }): Stored | null | undefined;
  /** Gets rid of an object by any means, and judges nothing. Rejects if it may still be there. */
  tearDown(maker: Maker, type: string, object: Held): Promise<void>;
}
