import { isInputObject, markerOf, type Input, type InputObject } from "../values/Input.ts";
import { mapObject } from "../values/mapObject.ts";
import type { Path } from "../values/Path.ts";

const KINDS = ["$ref", "$variable", "$file", "$path", "$concat"] as const;

/** A value of a manifest that is worked out at run time: `{ [kind]: argument }`. */
export interface Expression {
  kind: (typeof KINDS)[number];
  argument: Input;
  path: Path;
  /** The object has no other key. */
  alone: boolean;
}

/** Rebuilds an input with each outermost expression replaced. */
export function mapExpressions(input: Input, replace: (expression: Expression) => Input, path: Path = []): Input {
  if (typeof input !== "object" || input === null) return input;
  if (Array.isArray(input)) return input.map((element, index) => mapExpressions(element, replace, [...path, index]));
  const object = input as InputObject;
  const kind = KINDS.find((one) => one in object);
  if (kind) return replace({ kind, argument: object[kind] ?? null, path, alone: Object.keys(object).length === 1 });
  if (!isInputObject(input) && markerOf(input) === "$number") return input;
  return mapObject(object, (value, key) => mapExpressions(value, replace, [...path, key]));
}

/** Every expression of an input, those inside a `$concat` included. */
export function expressionsIn(input: Input, path: Path = []): Expression[] {
  const found: Expression[] = [];
  const visit = (expression: Expression): Input => {
    found.push(expression);
    return expression.kind === "$concat"
      ? mapExpressions(expression.argument, visit, [...expression.path, "$concat"])
      : null;
  };
  mapExpressions(input, visit, path);
  return found;
}
