/** A provider's source address, in lower case, with the release that is meant. */
export interface Address {
  /** Unset if either default registry will do. */
  host?: string;
  namespace: string;
  type: string;
  version?: string;
}

const DEFAULT_HOSTS = ["registry.opentofu.org", "registry.terraform.io"];

const PART = "[a-z\\d]+(?:-[a-z\\d]+)*";
const HOST = "(?:localhost|[a-z\\d-]+(?:\\.[a-z\\d-]+)+)(?::\\d+)?";
// Core refuses a type that starts with "terraform-", which is how executables are named.
const SOURCE = new RegExp(`^(?:(${HOST})/)?(${PART})/(?!terraform-)(${PART})(?:@(.*))?$`, "i");

/** Reads `[HOST/]NAMESPACE/TYPE[@VERSION]`. Undefined if the text has another form. The version is not checked. */
export function parseAddress(text: string): Address | undefined {
  const [, host, namespace, type, version] = SOURCE.exec(text) ?? [];
  if (!namespace || !type) return undefined;
  return {
    host: host?.toLowerCase(),
    namespace: namespace.toLowerCase(),
    type: type.toLowerCase(),
    version: version?.replace(/^v(?=\d)/, ""),
  };
}

/** The address as `required_providers` writes it. */
export function sourceOf({ host, namespace, type }: Address): string {
  return [host, namespace, type].filter(Boolean).join("/");
}

export function hostsOf({ host }: Address): string[] {
  return host ? [host] : DEFAULT_HOSTS;
}
