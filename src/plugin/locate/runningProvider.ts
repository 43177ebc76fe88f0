import * as v from "valibot";
import { checkShape } from "../../files/checkShape.ts";
import { messageOf, UsageError } from "../../values/UsageError.ts";
import { toEndpoint, type Endpoint } from "../parseHandshake.ts";
import { hostsOf, parseAddress, type Address } from "./Address.ts";

const VARIABLE = "TF_REATTACH_PROVIDERS";

const shape = v.record(
  v.string(),
  v.object({
    Protocol: v.optional(v.literal("grpc")),
    ProtocolVersion: v.optional(v.number()),
    Addr: v.object({ Network: v.string(), String: v.string() }),
  }),
);

/** What is known of the provider that is looked for. A path tells no more than the type. */
type Wanted = Partial<Address>;

function matches(key: string, wanted: Wanted): boolean {
  // SDKs that are given no address announce a bare type.
  const running = parseAddress(key);
  if (!running || !wanted.namespace) return (running?.type ?? key) === wanted.type;
  const sameHost = hostsOf(wanted as Address).some((host) => hostsOf(running).includes(host));
  return sameHost && running.namespace === wanted.namespace && running.type === wanted.type;
}

/** Where `TF_REATTACH_PROVIDERS` says that a provider is running already. */
export function runningProvider(wanted: Wanted): Endpoint | undefined {
  const text = process.env[VARIABLE];
  if (!text) return undefined;
  try {
    const entries = Object.entries(checkShape(shape, JSON.parse(text), ""));
    const found = entries.find(([key]) => matches(key, wanted))?.[1];
    return found && toEndpoint(String(found.ProtocolVersion || 5), found.Addr.Network, found.Addr.String);
  } catch (error) {
    throw new UsageError(`${VARIABLE}: ${messageOf(error)}. Set it to what the provider printed, or unset it`);
  }
}
