import type { ProviderSource } from "../provider/Provider.ts";

/** The real side as a file, from an earlier run. */
export interface Recording {
  readonly kind: "recording";
  readonly name: string;
  readonly source?: ProviderSource;
}

/**
 * A release as it was recorded, for a gate that needs neither its binary nor a backend.
 *
 * @param source Records from this if the file is missing. As with snapshots, that never happens in CI.
 * @example describeProvider("example", { provider: recording("v1.json", plugin("./v1")), shadow: plugin("./next") })
 */
export function recording(path: string, source?: ProviderSource): Recording {
  return { kind: "recording", name: path, source };
}
