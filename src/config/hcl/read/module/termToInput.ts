import { typedToInput } from "../../../../hcl/evaluation/typed.ts";
import { addressOf } from "../../../../hcl/syntax/addressOf.ts";
import { limitSource } from "../../../../hcl/syntax/parseTree.ts";
import { textOfTerm, visitTerms, type Access, type ReferenceTerm, type Term } from "../../../../hcl/syntax/Term.ts";
import { escapeKey, unescapeKey } from "../../../../values/escapeKey.ts";
import type { Input } from "../../../../values/Input.ts";
import { stepKey } from "../../../../values/Path.ts";
import { expressionOf, expressionsIn } from "../../../Expression.ts";
import { isSelector } from "../../../parseAddress.ts";
import { toPathStep } from "../toPathStep.ts";
import { fold } from "./fold.ts";
import type { Names, Site } from "./Names.ts";
import { printTerm } from "./printTerm.ts";

/** Steps as `parseAddress` reads them, if they are all fixed. Only the first may select instances. */
export function addressText(start: string, steps: Access[], hasInstances = false): string | undefined {
  let text = start;
  for (const [index, step] of steps.map(toPathStep).entries()) {
    if (step === undefined || (isSelector(step) && (index > 0 || !hasInstances))) return undefined;
    if (isSelector(step)) text += `[${step.select}]`;
    else if (typeof step === "number") text += `[${step}]`;
    else {
      const key = unescapeKey(stepKey(step) as string);
      text += typeof step === "string" ? `.${key}` : `["${key.replace(/["\\]/g, "\\$&")}"]`;
    }
  }
  return text;
}

/** The `$ref` or `$variable` that means the same as a reference, if there is one. */
function plainReference(term: ReferenceTerm, names: Names, site: Site): Input | undefined {
  const [address, rest] = addressOf(term) ?? [];
  if (!address || !rest || (site.declared.has(term.name) && term.name !== "self")) return undefined;
  if (term.name === "var") return rest.length === 0 ? { $variable: address.slice("var.".length) } : undefined;
  if (address === "count.index") return rest.length === 0 ? { $ref: address } : undefined;
  if (["each", "count", "path", "terraform", "module", "ephemeral"].includes(term.name)) return undefined;
  const repetition = names.nodes.get(address);
  // A `$ref` has no way to name all instances at once, and takes `[*]` of a map for its values.
  if (rest.length === 0 ? repetition : rest[0]!.kind === "splat" && repetition === "for_each") return undefined;
  const $ref = addressText(address, rest, term.name !== "local" && term.name !== "self");
  return $ref === undefined ? undefined : { $ref };
}

/** A resolved term as plain data, with expressions only where they are needed. Throws `ValueError`. */
export function termToInput(resolved: Term, names: Names, site: Site): Input {
  const { budget } = names;
  const term = fold(resolved, budget);
  // A key such as "$concat" would be taken for an expression, so what has one stays as source text.
  const literal = term.kind === "literal" ? typedToInput(budget.visit(term.value)) : undefined;
  if (literal !== undefined && expressionsIn(literal).length === 0) return literal;
  const isPlainKey = (key?: string): boolean => key !== undefined && !expressionOf({ [escapeKey(key)]: null }, []);
  const inner = (part: Term): Input => termToInput(part, names, site);
  if (term.kind === "tuple") return term.operands.map(inner);
  if (term.kind === "object" && term.entries.every(([key]) => isPlainKey(textOfTerm(key))))
    return Object.fromEntries(term.entries.map(([key, value]) => [escapeKey(textOfTerm(key)!), inner(value)]));
  const plain = term.kind === "reference" ? plainReference(term, names, site) : undefined;
  if (plain) return plain;
  visitTerms(term, (part) => part.kind === "literal" && budget.visit(part.value));
  return { $hcl: limitSource(printTerm(term)) };
}
