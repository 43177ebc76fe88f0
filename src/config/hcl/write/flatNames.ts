import { nameOf } from "../../NodeName.ts";
import { freeName } from "./freeName.ts";

/**
 * Gives each node its address in HCL with no modules. Those of the root keep theirs, since `$hcl` may spell them. The
 * others have their module's path in their names, and an output or a module's input becomes a local value.
 */
export function flatNames(addresses: string[]): (address: string) => string {
  const taken = new Set(addresses);
  const names = new Map<string, string>();
  for (const address of new Set(addresses)) {
    const { kind, module, type, name } = nameOf(address);
    if (!module && (kind !== "value" || type === "local")) continue;
    const words = [...module.split(".").filter((_, index) => index % 2), name];
    names.set(address, freeName(`${kind === "value" ? "local" : type}.${words.join("_")}`, taken));
  }
  return (address) => names.get(address) ?? address;
}
