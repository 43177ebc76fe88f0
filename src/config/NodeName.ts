import { bareType, isDataSource } from "../values/Schema.ts";

/** What an address says of its node. */
export interface NodeName {
  /** A `value` is an output, a local value or a module's input. */
  kind: "resource" | "data" | "value" | "module";
  /** The path of the module that holds it. Empty for the root. */
  module: string;
  /** A resource type, `data.TYPE`, or the word that starts a value's address. */
  type: string;
  name: string;
}

const VALUES = new Set(["output", "local", "var"]);

export function nameOf(address: string): NodeName {
  const words = address.split(".");
  let start = 0;
  while (words[start] === "module" && start + 2 < words.length) start += 2;
  const type = words.slice(start, -1).join(".");
  const kind = type === "module" ? type : VALUES.has(type) ? "value" : isDataSource(type) ? "data" : "resource";
  return { kind, module: words.slice(0, start).join("."), type, name: words.at(-1) as string };
}

/** True for a resource or a data source. */
export function hasProvider({ kind }: NodeName): boolean {
  return kind === "resource" || kind === "data";
}

/** The local name that Terraform takes a type's provider to have: its first word. */
export function providerNameOf(type: string): string {
  return bareType(type).split("_")[0] as string;
}
