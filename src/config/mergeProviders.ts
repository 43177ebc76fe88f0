import { equal } from "../values/equal.ts";
import { UsageError } from "../values/UsageError.ts";
import type { ProviderDeclaration } from "./Configuration.ts";

/** Adds declarations to those of a run, in which a name stands for one provider. Throws `UsageError` if two disagree. */
export function mergeProviders(
  all: Record<string, ProviderDeclaration>,
  more: Record<string, ProviderDeclaration>,
  place: string,
): void {
  for (const [name, { source, config = {} }] of Object.entries(more)) {
    const own = { ...(source && { source }), ...(Object.keys(config).length > 0 && { config }) };
    const known = Object.hasOwn(all, name) ? all[name] : {};
    if (!equal({ ...known, ...own }, { ...own, ...known }))
      throw new UsageError(`${place}: the provider "${name}" has another source or config than earlier in this run`);
    all[name] = { ...known, ...own };
  }
}
