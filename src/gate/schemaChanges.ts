import { fault, type Fault } from "../rules/Fault.ts";
import { schemaOf, type ProviderSchema } from "../values/Schema.ts";
import { entryAt, outlineOf, type Outline, type OutlineEntry } from "./outline.ts";

const isRequired = ({ required, minItems = 0 }: OutlineEntry): boolean => required === true || minItems > 0;

/** What breaks for users of an attribute, as a stable cause and a description. A warning may break nobody. */
function* changes(
  before: OutlineEntry | undefined,
  after: OutlineEntry | undefined,
): Iterable<[string, string, "warning"?]> {
  if (!before || !after) {
    if (before) yield ["removed", "was removed"];
    else if (isRequired(after as OutlineEntry)) yield ["required", "is new, and required"];
    return;
  }
  const settable = before.required || before.optional;
  if (before.type !== after.type) yield ["type changed", `changed its type from ${before.type} to ${after.type}`];
  if (after.required && !before.required) yield ["required", "is now required"];
  else if (before.computed && !after.computed) yield ["no longer computed", "is no longer computed"];
  if (settable && !after.required && !after.optional) yield ["no longer settable", "can no longer be set"];
  if ((after.minItems ?? 0) > (before.minItems ?? 0))
    yield ["limits tightened", `now needs at least ${after.minItems} blocks`];
  if ((after.maxItems ?? Infinity) < (before.maxItems ?? Infinity))
    yield ["limits tightened", `now allows at most ${after.maxItems} blocks`];
  if (after.sensitive && !before.sensitive)
    yield ["sensitive", "is now sensitive, so an output of it must be too", "warning"];
}

/** The changes from a release's schema of one type, or of `provider`, to the candidate's that break its users. */
export function schemaChanges(type: string, before: Outline, candidate: ProviderSchema): Fault[] {
  const block = type === "provider" ? candidate.provider : schemaOf(candidate, type)?.block;
  if (!block) return [fault("schema-change", "The type was removed", { cause: "removed" })];
  const after = outlineOf(block);
  const faults: Fault[] = [];
  for (const path of Object.keys({ ...before, ...after }).sort()) {
    // What is inside a new or removed block is covered by the block.
    const parent = path.slice(0, Math.max(0, path.lastIndexOf(".")));
    if (parent && !(entryAt(before, parent) && entryAt(after, parent))) continue;
    for (const [cause, what, severity = "error"] of changes(entryAt(before, path), entryAt(after, path))) {
      // SDKv2 declares the `id` that it adds as optional, and refuses a config that sets it.
      if (path === "id" && cause === "no longer settable" && entryAt(before, path)?.computed) continue;
      const violations = [{ path: path.split("."), message: what }];
      faults.push(
        fault("schema-change", `${path} ${what}`, { violations, cause, severity: severity as Fault["severity"] }),
      );
    }
  }
  return faults;
}
