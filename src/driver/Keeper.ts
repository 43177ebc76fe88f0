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

/** Where an object may be, if a change that did not cleanly succeed has made or moved one. */
export interface Lead {
  /** What it would be like, with null for all that only the backend knows. */
  state: Stored;
  /** The unique prefix in its names. */
  prefix: string;
  /** What its ID may be, the likeliest first. Each holds the prefix. */
  ids: string[];
  /** Its type's IDs are those texts in this encoding. */
  encoding?: "base64" | "base64url" | "hex";
  /** Objects of its type are known to go by the first of those, or by their config alone. */
  certain: boolean;
}

/** What the backend's copy of an object has if a create of ours has made it. */
export interface Mark {
  /** The unique prefix, or else the name that the create gave it. */
  text: string;
  /** Texts by their paths. The copy may lack them, and must have no others in their place. */
  settings?: Record<string, string>;
}

/** A `Stored` is an object that was found and is still there. `absent` has been shown, and `unknown` has not. */
export type SearchResult = Stored | "destroyed" | "absent" | "unknown";

/** For a protocol in which the state that comes with an error proves nothing. */
export interface Searcher {
  /** True if the state in the reply to a failed create or update can name no object but one of the sequence's own. */
  vouches(call: Call, reply: Reply, prefix: string): boolean;
  /** For a create's state that it does not vouch for, what would show that it is ours. Undefined if nothing can. */
  mark(call: Call, reply: Reply, prefix: string): Mark | undefined;
  /** True if the backend has an object by this state, and its own copy has the mark. May reject. */
  claims(maker: Maker, type: string, state: Stored, mark: Mark): Promise<boolean>;
  /** True if core would not even store that state. */
  breaksRule(call: Call, reply: Reply): boolean;
  /** The reply with no object in it. */
  emptied(reply: Reply): Reply;
  /** Takes in a create that returned a state. */
  learn(maker: Maker, call: Call, reply: Reply, prefix: string): void;
  /** Where a create or update would put its object. Undefined if that may be where somebody else's is. */
  lead(maker: Maker, call: Call, prefix: string, reply?: Reply): Lead | undefined;
  /** Destroys what a lead finds. If it finds nothing, it makes up to `blind` deletes all the same. May reject. */
  follow(maker: Maker, type: string, lead: Lead, blind: number): Promise<SearchResult>;
}

/** What it takes to keep track of one protocol's objects, and to get rid of them. */
export interface Keeper {
  /**
   * The object in a reply. Null if it has none, and undefined if it says nothing of that. Throws `ValueError` if there
   * may be one that cannot be stored.
   */
  store(call: Call, reply: Reply, known: { schema: ProviderSchema; last?: Stored }): Stored | null | undefined;
  /**
   * Gets rid of an object by any means, and judges nothing. False if the provider's read denies it. Rejects if
   * it may still be there.
   */
  tearDown(maker: Maker, type: string, object: Held): Promise<boolean>;
  /** True if a read finds the object. Rejects if no read can tell. */
  exists(maker: Maker, type: string, object: Stored): Promise<boolean>;
  searcher?: Searcher;
}
