import { once } from "node:events";
import { connect } from "node:net";
import { ProviderFailure } from "../../provider/ProviderFailure.ts";
import { messageOf, UsageError } from "../../values/UsageError.ts";
import { Channel } from "../Channel.ts";
import type { Connection } from "../Connection.ts";
import type { Endpoint } from "../parseHandshake.ts";

/** Connects to a provider that somebody else runs. Closing the connection leaves the process as it is. */
export async function attach(name: string, { version, address }: Endpoint): Promise<Connection> {
  const probe = connect(address);
  try {
    await once(probe, "connect");
  } catch (error) {
    throw new UsageError(
      `${name} is not running where TF_REATTACH_PROVIDERS says (${messageOf(error)}). If it has just crashed, its ` +
        "own output says why. Start it again and set the variable to what it prints, or unset the variable",
    );
  } finally {
    probe.destroy();
  }
  const channel = new Channel(address);
  return {
    version,
    channel,
    postMortem: async () => new ProviderFailure("crash", "the attached process ended the connection"),
    close: async () => channel.close(),
  };
}
