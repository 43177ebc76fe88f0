import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { startJsonServer } from "./startJsonServer.ts";
import { startPostgres } from "./startPostgres.ts";

const key = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "sec1", format: "pem" });

/** Real faults in released providers, each with a case and the real CLI's verdict. The cases are model-labelled. */
export const knownFaults = JSON.parse(
  readFileSync(new URL("../../fixtures/known-faults.json", import.meta.url), "utf8"),
  (_, value) => (value?.$fixture === "ecdsa-private-key-pem" ? key : value),
);

/** Starts the server that a provider needs, if any, and gives its provider config. */
export async function serverFor(context, provider) {
  if (provider === "postgresql") return startPostgres(context);
  return provider === "restapi" ? startJsonServer(context) : { providerConfig: undefined, stop() {} };
}
