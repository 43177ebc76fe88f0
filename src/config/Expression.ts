import { isInputObject, markerOf, type Input, type InputObject } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import type { Path } from "../values/Path.ts";

const KINDS = ["$ref", "$variable", "$concat", "$hcl", "$dynamic", "$file", "$path"] as const;

/**
 * A value that is worked out at run time, written `{ [kind]: argument }`. Only manifests have `$file` and `$path`,
 * which are worked out as they are read.
 */
export interface Expression {
  kind: (typeof KINDS)[number];
  argument: Input;
  path: Path;
  /** The object has no other key. */
  alone: boolean;
}

/** The argument of `$dynamic`, which stands in a list of blocks for one block for each element. */
export interface DynamicBlock extends InputObject {
  forEach: Input;
  /** The name under which `$hcl` in the content finds the element's `key` and `value`. */
  iterator: string;
  content: InputObject;
}

/** The expression that an object stands for, if any. */
export function expressionOf(object: InputObject, path: Path): Expression | undefined {
  const kind = KINDS.find((one) => one in object);
  return kind && { kind, argument: object[kind] ?? null, path, alone: Object.keys(object).length === 1 };
}

/** Rebuilds an input with each outermost expression replaced. */
export function mapExpressions(input: Input, replace: (expression: Expression) => Input, path: Path = []): Input {
  if (typeof input !== "object" || input === null) return input;
  if (Array.isArray(input)) return input.map((element, index) => mapExpressions(element, replace, [...path, index]));
  const object = input as InputObject;
  const expression = expressionOf(object, path);
  if (expression) return replace(expression);
  if (markerOf(input) === "$number") return input;
  return mapObject(object, (value, key) => mapExpressions(value, replace, [...path, key]));
}

/** Every expression of an input, those inside another included. */
export function expressionsIn(input: Input, path: Path = []): Expression[] {
  const found: Expression[] = [];
  const visit = (expression: Expression): Input => {
    found.push(expression);
    return mapExpressions(expression.argument, visit, [...expression.path, expression.kind]);
  };
  mapExpressions(input, visit, path);
  return found;
}

/** What is wrong with the form of an expression, if anything. */
export function malformed({ kind, argument, alone }: Expression): string | undefined {
  if (!alone) return `${kind} must be the only key of its object`;
  if (kind === "$concat") return Array.isArray(argument) ? undefined : "$concat takes a list";
  if (kind !== "$dynamic") return typeof argument === "string" && argument ? undefined : `${kind} takes a string`;
  const isWhole = isInputObject(argument) && typeof argument.iterator === "string" && isInputObject(argument.content);
  return isWhole && "forEach" in argument ? undefined : "$dynamic takes forEach, iterator and content";
}

/** An input with every expression unknown, as it is when it is validated. */
export function unevaluated(input: Input): Input {
  return mapExpressions(input, ({ kind, argument }) =>
    kind === "$dynamic" ? unevaluated((argument as DynamicBlock).content) : { $unknown: {} },
  );
}
