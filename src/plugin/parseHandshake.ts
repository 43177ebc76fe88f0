import type { NetConnectOpts } from "node:net";
import type { ProtocolVersion } from "./messages.ts";

/** Where a running plugin listens, and what it speaks. */
export interface Endpoint {
  version: ProtocolVersion;
  address: NetConnectOpts;
}

export function toEndpoint(version: string, network: string, address: string): Endpoint {
  if (version !== "5" && version !== "6") {
    throw new Error(`it speaks plugin protocol ${version}, and only 5 and 6 are supported`);
  }
  const tcp = network === "tcp" ? /^\[?(.*?)\]?:(\d+)$/.exec(address) : null;
  if (!tcp && network !== "unix") throw new Error(`it listens on the unsupported address ${network} ${address}`);
  return {
    version: Number(version) as ProtocolVersion,
    address: tcp ? { host: tcp[1], port: Number(tcp[2]) } : { path: address },
  };
}

/** Reads the first line that a plugin prints. Throws with the reason why we cannot speak to it. */
export function parseHandshake(line: string): Endpoint {
  const [core, version = "", network = "", address, transport = "netrpc", certificate = ""] = line.trim().split("|");
  if (core !== "1" || address === undefined) {
    const printed = JSON.stringify(line.slice(0, 200));
    throw new Error(
      `it printed ${printed} in place of the plugin handshake; a provider must print nothing before that`,
    );
  }
  const endpoint = toEndpoint(version, network, address);
  if (transport !== "grpc") throw new Error(`it speaks ${transport}, and only gRPC is supported`);
  if (certificate.length > 50) throw new Error("it insists on its own TLS certificate, which is not supported");
  return endpoint;
}
