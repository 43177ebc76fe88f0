import { nameOf } from "../../NodeName.ts";
import { hclBlock, quote } from "../syntax.ts";
import { freeName } from "./freeName.ts";
import { inputHcl } from "./inputHcl.ts";
import { nodeHcl } from "./nodeHcl.ts";
import type { WriteContext } from "./WriteContext.ts";

/**
 * The blocks that declare a configuration, as one module. The `terraform_data` that keep values unknown get names that
 * start with `unknowns`, and must be new. Without it, all is written as known.
 */
export function configurationHcl(context: WriteContext, unknowns?: string): string[] {
  const holders = new Set<string>();
  const holder = unknowns === undefined ? undefined : () => freeName(unknowns, holders);
  return Object.entries(context.configuration).flatMap(([address, node]) => {
    const { kind, type, module, name } = nameOf(address);
    if (kind !== "value") return kind === "module" ? [] : nodeHcl(address, node, context, holder);
    const local = context.flatName(address);
    const value = inputHcl(node.config.value ?? null, { name, type: "dynamic" }, context);
    const locals = hclBlock("locals", [[nameOf(local).name, node.sensitive ? `sensitive(${value})` : value]]);
    if (module || type !== "output") return locals;
    // The CLI refuses an output that takes a secret and does not say so.
    const output = hclBlock(`output ${quote(name)}`, [
      ["value", local],
      ["sensitive", "true"],
    ]);
    return [locals, output];
  });
}
