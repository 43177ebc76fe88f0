import { parseBody } from "./parseBody.ts";
import { textOfTerm, textTerm, type Term } from "./Term.ts";

/** A name that starts with `stem` and is nowhere in the text. */
export function unusedName(stem: string, text: string): string {
  const taken = new Set(text.match(new RegExp(`${stem}\\d*`, "g")));
  let number = 0;
  while (taken.has(stem + (number || ""))) number++;
  return stem + (number || "");
}

/** Parses a template file, as a heredoc whose last line gains a dot that keeps its newline from being stripped. */
export function parseTemplate(text: string): Term {
  const marker = `${unusedName("END", text)}_OF_TEMPLATE`;
  const { term } = parseBody(`value = <<${marker}\n${text}.\n${marker}`, 0).attributes.get("value")!;
  const operands = term.kind === "template" ? term.operands.slice() : [term];
  const last = textOfTerm(operands.pop())!.slice(0, -2);
  return operands.length === 1 && !last ? operands[0]! : { kind: "template", operands: [...operands, textTerm(last)] };
}
