import { parseNumber } from "../../values/numbers.ts";
import { childrenOf, type Syntax } from "./parseTree.ts";
import { SourceError } from "./SourceError.ts";
import { literal, textTerm, withSteps, type Access, type Term } from "./Term.ts";
import { toTemplate } from "./toTemplate.ts";

const MAX_SPLATS = 10;
const STEPS = new Set(["get_attr", "new_index", "legacy_index", "[*]", ".*"]);
const WRAPPERS = new Set(["index", "splat", "attr_splat", "full_splat"]);

function numberTerm(text: string, line: number): Term {
  const $value = parseNumber(text);
  if ($value === undefined) throw new SourceError("syntax error: this is not a number that can be read", line);
  return literal({ $type: "number", $value });
}

function operandsOf(node: Syntax): Term[] {
  return childrenOf(node, "expression").map(toTerm);
}

function toAccess(node: Syntax): Access {
  if (node.type === "get_attr") return { kind: "attribute", name: node.children[1]!.text };
  if (node.type === "new_index") return { kind: "index", key: operandsOf(node)[0]! };
  if (node.type === "legacy_index") return { kind: "index", key: numberTerm(node.text.slice(1).trim(), node.line) };
  return { kind: "splat" };
}

/** An operand and its steps, which the grammar gives as siblings. The old splat `.*` reaches only to the next bracket. */
function toOperand(siblings: Syntax[]): Term {
  const unwrapped = (node: Syntax): Syntax[] => (WRAPPERS.has(node.type) ? node.children.flatMap(unwrapped) : [node]);
  let term = toTerm(siblings[siblings[0]!.type === "(" ? 1 : 0]!);
  let [steps, inOldSplat] = [[] as Access[], false];
  const written = siblings.flatMap(unwrapped).filter(({ type }) => STEPS.has(type));
  const excess = written.filter(({ type }) => type.includes("*"))[MAX_SPLATS];
  if (excess) throw new SourceError(`more than ${MAX_SPLATS} splats follow one value, which is the limit`, excess.line);
  for (const node of written) {
    if (inOldSplat && node.type === ".*") throw new SourceError("syntax error: .* inside another .*", node.line);
    if (inOldSplat && node.text.startsWith("[")) [term, steps, inOldSplat] = [withSteps(term, steps), [], false];
    inOldSplat ||= node.type === ".*";
    steps.push(toAccess(node));
  }
  return withSteps(term, steps);
}

/** The grammar groups `a ? b : c ? d : e` to the left, and HCL to the right. */
function toConditional(node: Syntax, otherwise?: (last: Term) => Term): Term {
  const [condition, yes, no] = childrenOf(node, "expression") as [Syntax, Syntax, Syntax];
  const last = otherwise ? otherwise(toTerm(no)) : toTerm(no);
  const choose = (test: Term): Term => ({ kind: "operation", operator: "?", operands: [test, toTerm(yes), last] });
  const [first] = condition.children;
  return first?.type === "conditional" ? toConditional(first, choose) : choose(toTerm(condition));
}

function toEntry(element: Syntax): [Term, Term] {
  const [key, value] = childrenOf(element, "expression") as [Syntax, Syntax];
  const term = toTerm(key);
  const isBare = key.children[0]!.type === "variable_expr";
  if (isBare && term.kind === "reference" && term.steps.length > 0 && term.steps.every((s) => s.kind === "attribute"))
    throw new SourceError("a key with dots needs quotes, or parentheses if it is a reference", key.line);
  const isWord = (isBare && key.children.length === 1) || /^(true|false|null)$/.test(key.text);
  return [isWord ? textTerm(key.text) : term, toTerm(value)];
}

function toFor(node: Syntax): Term {
  const [intro, condition] = [childrenOf(node, "for_intro")[0]!, childrenOf(node, "for_cond")[0]];
  const results = operandsOf(node);
  return {
    kind: "for",
    names: childrenOf(intro, "identifier").map(({ text }) => text),
    collection: operandsOf(intro)[0]!,
    result: results.pop()!,
    key: results.pop(),
    grouped: childrenOf(node, "ellipsis").length > 0,
    condition: condition && operandsOf(condition)[0],
  };
}

/** The expression that a node of the grammar stands for. Throws `SourceError`. */
export function toTerm(node: Syntax): Term {
  const { type, text, line, children } = node;
  switch (type) {
    case "numeric_lit":
      return numberTerm(text, line);
    case "bool_lit":
      return literal({ $type: "bool", $value: text === "true" });
    case "null_lit":
      return literal({ $type: "dynamic", $value: null });
    case "string_lit":
    case "quoted_template":
    case "heredoc_template":
      return toTemplate(node, toTerm);
    case "variable_expr":
      return { kind: "reference", name: text, steps: [], line };
    case "tuple":
      return { kind: "tuple", operands: operandsOf(node) };
    case "object":
      return { kind: "object", entries: childrenOf(node, "object_elem").map(toEntry) };
    case "for_tuple_expr":
    case "for_object_expr":
      return toFor(node);
    case "function_call": {
      const [list = node] = childrenOf(node, "function_arguments");
      const spread = childrenOf(list, "ellipsis").length > 0;
      return { kind: "call", name: children[0]!.text, operands: operandsOf(list), spread, line };
    }
    case "conditional":
      return toConditional(node);
    case "unary_operation":
    case "binary_operation": {
      const at = children.findIndex((child) => /^[-+*/%<>=!&|]+$/.test(child.type));
      const sides = [children.slice(0, at), children.slice(at + 1)].filter((side) => side.length > 0);
      return { kind: "operation", operator: children[at]!.type, operands: sides.map(toOperand) };
    }
    default:
      return toOperand(children);
  }
}
