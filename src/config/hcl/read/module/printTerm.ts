import { entriesOf } from "../../../../hcl/evaluation/typed.ts";
import { textOfTerm, type Access, type Term } from "../../../../hcl/syntax/Term.ts";
import { unescapeKey } from "../../../../values/escapeKey.ts";
import { mapObject } from "../../../../values/mapObject.ts";
import { primitiveText } from "../../../../values/primitiveText.ts";
import type { Type } from "../../../../values/Type.ts";
import { members, type Typed, type Value } from "../../../../values/Value.ts";
import { UNIQUE } from "../../../unique.ts";
import { escapeText, objectKey } from "../../syntax.ts";

/** Text for between quotes. A sign before an interpolation or the placeholder must not pair up with what follows. */
function escaped(text: string, isLast = true): string {
  const parts = text.split(UNIQUE).map(escapeText);
  const guarded = (part: string): string => part.replace(/\$$/, "\\u0024").replace(/%$/, "\\u0025");
  return parts.map((part, index) => (isLast && index === parts.length - 1 ? part : guarded(part))).join(UNIQUE);
}

function printKey(key: string): string {
  return key.includes(UNIQUE) ? `"${escaped(key)}"` : objectKey(key);
}

function printObject(entries: string[]): string {
  return entries.length === 0 ? "{}" : `{ ${entries.join(", ")} }`;
}

function sampleOf(type: Type): Value {
  if (typeof type === "string") return null;
  if (type[0] === "tuple") return type[1].map(sampleOf);
  if (type[0] === "object") return mapObject(type[1], sampleOf);
  return type[0] === "map" ? { key: sampleOf(type[1]) } : [sampleOf(type[1])];
}

function printValue(typed: Typed): string {
  const { $type, $value } = typed;
  if (typeof $value === "string") return `"${escaped($value)}"`;
  if (typeof $type === "string") return primitiveText($value) ?? ($type === "dynamic" ? "null" : `to${$type}(null)`);
  // HCL has no way to write the type of a null or an empty collection, but a conditional lends it that of a sample.
  const typedLike = (text: string): string => `(true ? ${text} : ${printValue({ $type, $value: sampleOf($type) })})`;
  if ($value === null) return typedLike("null");
  const entries = entriesOf(typed);
  const plain = Array.isArray($value)
    ? `[${entries.map(([, element]) => printValue(element)).join(", ")}]`
    : printObject(entries.map(([key, one]) => `${printKey(unescapeKey(key as string))} = ${printValue(one)}`));
  if ($type[0] === "tuple" || $type[0] === "object") return plain;
  const converted = `to${$type[0]}(${plain})`;
  return members($value).length > 0 || $type[1] === "dynamic" ? converted : typedLike(converted);
}

function printStep(step: Access): string {
  if (step.kind === "attribute") return `.${step.name}`;
  return step.kind === "index" ? `[${printTerm(step.key)}]` : "[*]";
}

function printOperand(term: Term): string {
  return term.kind === "operation" ? `(${printTerm(term)})` : printTerm(term);
}

function printTemplate(operands: Term[]): string {
  const parts: (string | Term)[] = [];
  for (const operand of operands) {
    const text = textOfTerm(operand);
    parts.push(text === undefined ? operand : (typeof parts.at(-1) === "string" ? (parts.pop() as string) : "") + text);
  }
  const printed = parts
    .map((part, at) => (typeof part === "string" ? escaped(part, at === parts.length - 1) : `\${${printTerm(part)}}`))
    .filter(Boolean);
  // By itself an interpolation would not be turned into a string.
  const isAlone = printed.length === 1 && parts.some((part) => typeof part !== "string");
  return `"${printed.join("")}${isAlone ? '${""}' : ""}"`;
}

/** A term as one line of HCL. */
export function printTerm(term: Term): string {
  switch (term.kind) {
    case "literal":
      return printValue(term.value);
    case "reference":
      return term.name + term.steps.map(printStep).join("");
    case "traversal": {
      const source = printTerm(term.source);
      const needsParentheses = "steps" in term.source || term.source.kind === "operation" || /^[-\d]/.test(source);
      return (needsParentheses ? `(${source})` : source) + term.steps.map(printStep).join("");
    }
    case "tuple":
      return `[${term.operands.map(printTerm).join(", ")}]`;
    case "object":
      return printObject(
        term.entries.map(([key, value]) => {
          const text = textOfTerm(key);
          return `${text === undefined ? `(${printTerm(key)})` : printKey(text)} = ${printTerm(value)}`;
        }),
      );
    case "template":
      return printTemplate(term.operands);
    case "call":
      return `${term.name}(${term.operands.map(printTerm).join(", ")}${term.spread ? " ..." : ""})`;
    case "operation": {
      const [first, second, third] = term.operands.map(printOperand);
      if (second === undefined) return term.operator + first;
      return `${first} ${term.operator} ${second}${third === undefined ? "" : ` : ${third}`}`;
    }
    case "for": {
      const { names, collection, key, result, grouped, condition } = term;
      const intro = `for ${names.join(", ")} in ${printOperand(collection)} :`;
      const rest = `${printTerm(result)}${grouped ? " ..." : ""}${condition ? ` if ${printTerm(condition)}` : ""}`;
      return key ? `{ ${intro} ${printTerm(key)} => ${rest} }` : `[${intro} ${rest}]`;
    }
  }
}
