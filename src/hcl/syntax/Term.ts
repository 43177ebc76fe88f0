import type { Typed } from "../../values/Value.ts";

/** One step into a value. A splat applies all the steps after it to each element. */
export type Access = { kind: "attribute"; name: string } | { kind: "index"; key: Term } | { kind: "splat" };

/** A name with the steps that follow it, such as `var.a` or `TYPE.NAME[0].id`. */
export interface ReferenceTerm {
  kind: "reference";
  name: string;
  steps: Access[];
  line: number;
}

export interface CallTerm {
  kind: "call";
  name: string;
  operands: Term[];
  /** The last operand is followed by `...`. */
  spread?: boolean;
  line: number;
}

export interface ForTerm {
  kind: "for";
  /** The element's name, after the key's if there are two. */
  names: string[];
  collection: Term;
  /** Set if it makes an object. */
  key?: Term;
  result: Term;
  grouped?: boolean;
  condition?: Term;
}

/** An HCL expression. The directives of a template are written as the conditional and the `join` that they mean. */
export type Term =
  | { kind: "literal"; value: Typed }
  | ReferenceTerm
  | { kind: "traversal"; source: Term; steps: Access[] }
  | { kind: "tuple" | "template"; operands: Term[] }
  | { kind: "object"; entries: [key: Term, value: Term][] }
  /** The conditional is the operator `?`, with three operands. */
  | { kind: "operation"; operator: string; operands: Term[] }
  | CallTerm
  | ForTerm;

export function literal(value: Typed): Term {
  return { kind: "literal", value };
}

export function textTerm(text: string): Term {
  return literal({ $type: "string", $value: text.normalize() });
}

/** The string that a term spells out, if it is one. */
export function textOfTerm(term: Term | undefined): string | undefined {
  return term?.kind === "literal" && typeof term.value.$value === "string" ? term.value.$value : undefined;
}

/** The term followed by more steps. */
export function withSteps(term: Term, steps: Access[]): Term {
  if (steps.length === 0) return term;
  const isOpen = "steps" in term && term.steps.every(({ kind }) => kind !== "splat");
  return isOpen ? { ...term, steps: [...term.steps, ...steps] } : { kind: "traversal", source: term, steps };
}

/** Rebuilds a term with each direct part replaced. `names` are the variables that the term declares for that part. */
export function mapParts(term: Term, replace: (part: Term, names: string[]) => Term): Term {
  const outer = (part: Term): Term => replace(part, []);
  const step = (one: Access): Access => (one.kind === "index" ? { ...one, key: outer(one.key) } : one);
  switch (term.kind) {
    case "literal":
      return term;
    case "reference":
      return { ...term, steps: term.steps.map(step) };
    case "traversal":
      return { ...term, source: outer(term.source), steps: term.steps.map(step) };
    case "object":
      return { ...term, entries: term.entries.map(([key, value]) => [outer(key), outer(value)]) };
    case "for": {
      const { names, collection, key, result, condition } = term;
      return {
        ...term,
        collection: outer(collection),
        key: key && replace(key, names),
        result: replace(result, names),
        condition: condition && replace(condition, names),
      };
    }
    default:
      return { ...term, operands: term.operands.map(outer) };
  }
}

/** Visits a term and all inside it, each with the variables that enclosing `for` expressions declare. */
export function visitTerms(term: Term, visit: (term: Term, declared: string[]) => void, declared: string[] = []): void {
  visit(term, declared);
  mapParts(term, (part, names) => {
    visitTerms(part, visit, names.length > 0 ? [...declared, ...names] : declared);
    return part;
  });
}

/** The references of a term to anything that it does not declare itself. */
export function referencesOf(root: Term): ReferenceTerm[] {
  const found: ReferenceTerm[] = [];
  visitTerms(root, (term, declared) => {
    if (term.kind === "reference" && !declared.includes(term.name)) found.push(term);
  });
  return found;
}
