import { parseTerm } from "../../../hcl/syntax/parseTerm.ts";
import { referencesOf } from "../../../hcl/syntax/Term.ts";

/** The NAME of each `var.NAME` in the text of a `$hcl`, once. */
export function variablesInHcl(text: string): string[] {
  const names = referencesOf(parseTerm(text)).flatMap(({ name, steps: [step] }) =>
    name === "var" && step?.kind === "attribute" ? [step.name] : [],
  );
  return [...new Set(names)];
}
