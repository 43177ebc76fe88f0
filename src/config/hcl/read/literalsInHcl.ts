import { parseTerm } from "../../../hcl/syntax/parseTerm.ts";
import { mapParts, textOfTerm, type Term } from "../../../hcl/syntax/Term.ts";

/** The literal text in a `$hcl`, each part once. Keys and indexes only say where a value is, and are left out. */
export function literalsInHcl(text: string): string[] {
  const found = new Set<string>();
  const visit = (term: Term): Term => {
    const own = textOfTerm(term);
    if (own) found.add(own);
    if (term.kind === "object") for (const [, value] of term.entries) visit(value);
    else if (term.kind === "traversal") visit(term.source);
    else if (term.kind !== "reference") mapParts(term, visit);
    return term;
  };
  visit(parseTerm(text));
  return [...found];
}
