import type { Provider } from "../provider/Provider.ts";
import type { ProviderFailure } from "../provider/ProviderFailure.ts";
import type { Channel } from "./Channel.ts";
import type { ProtocolVersion } from "./messages.ts";

/** A plugin process that is ready for calls. */
export interface Connection extends Pick<Provider, "close" | "usage"> {
  version: ProtocolVersion;
  channel: Channel;
  /** Says why the connection broke, once the process has had its last word. */
  postMortem(): Promise<ProviderFailure>;
}
