import { checkCall } from "../../../hcl/functions/callFunction.ts";
import { addressOf } from "../../../hcl/syntax/addressOf.ts";
import { parseTerm } from "../../../hcl/syntax/parseTerm.ts";
import { referencesOf, visitTerms, type Access, type ReferenceTerm } from "../../../hcl/syntax/Term.ts";
import type { PathStep } from "../../../values/Path.ts";
import { ValueError } from "../../../values/ValueError.ts";
import type { Link } from "../../Link.ts";
import { nameOf } from "../../NodeName.ts";
import { isSelector } from "../../parseAddress.ts";
import { toPathStep } from "./toPathStep.ts";

function toLink(target: string, rest: Access[], mayBeAbsent: boolean): Link {
  const steps = rest.map(toPathStep);
  const isValue = nameOf(target).kind === "value";
  const hasInstances = !isValue && target !== "self" && target !== "count.index";
  const instance = hasInstances && typeof steps[0] !== "string" ? (steps.shift() ?? { select: "*" }) : undefined;
  const end = mayBeAbsent ? 0 : steps.findIndex((step) => step === undefined || isSelector(step));
  const path = (end < 0 ? steps : steps.slice(0, end)) as PathStep[];
  return { target, instance: instance as Link["instance"], path: isValue ? ["value", ...path] : path };
}

/**
 * What the text of a `$hcl` refers to, each with as much of its path as is fixed. Inside `try` and `can` a path need
 * not exist, so it is left out. `iterators` are those of the enclosing `$dynamic` blocks. Throws `ValueError`.
 */
export function linksInHcl(text: string, iterators: string[]): Link[] {
  const root = parseTerm(text);
  const guarded = new Set<ReferenceTerm>();
  visitTerms(root, (term) => {
    if (term.kind !== "call") return;
    checkCall(term);
    if (term.name === "try" || term.name === "can") for (const reference of referencesOf(term)) guarded.add(reference);
  });
  const links = new Map<string, Link>();
  for (const reference of referencesOf(root)) {
    if (iterators.includes(reference.name)) continue;
    const found = addressOf(reference);
    if (!found) throw new ValueError(`missing reference: nothing declares ${reference.name}`);
    if (reference.name === "var" || found[0] === "each.key" || found[0] === "each.value") continue;
    const link = toLink(...found, guarded.has(reference));
    links.set(JSON.stringify(link), link);
  }
  return [...links.values()];
}
