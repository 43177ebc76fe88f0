import { addressOf } from "../../../hcl/syntax/addressOf.ts";
import type { Access } from "../../../hcl/syntax/Term.ts";
import { escapeKey } from "../../../values/escapeKey.ts";
import type { PathStep } from "../../../values/Path.ts";
import type { Selector } from "../../parseAddress.ts";

/** A step as an address has it. Undefined if it takes evaluation to tell where it leads. */
export function toPathStep(step: Access): PathStep | Selector | undefined {
  if (step.kind === "attribute") return escapeKey(step.name);
  if (step.kind === "splat") return { select: "*" };
  const { key } = step;
  if (key.kind === "reference" && key.steps.length === 1 && addressOf(key)?.[0] === "count.index")
    return { select: "count.index" };
  const value = key.kind === "literal" ? key.value.$value : null;
  if (typeof value === "string") return { key: escapeKey(value) };
  return typeof value === "number" && Number.isInteger(value) && value >= 0 ? value : undefined;
}
