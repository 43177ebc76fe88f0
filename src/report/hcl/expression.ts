import { objectKey, objectOf, quote, tupleOf, type Assignment } from "../../config/hcl/syntax.ts";
import { unescapeKey } from "../../values/escapeKey.ts";
import { isInputObject, markerOf, type Input, type InputObject } from "../../values/Input.ts";
import { numberText, parseNumber } from "../../values/numbers.ts";
import type { Nested } from "../../values/Schema.ts";
import { hasDynamic, memberType, type Type } from "../../values/Type.ts";
import { isNumber } from "../../values/Value.ts";
import type { Variables } from "./Variables.ts";

export interface Scope {
  variables: Variables;
  /** Gives an expression that is unknown until apply, and then has this one's value. Unset where all is known. */
  defer?: (name: string, expression: string) => string;
}

/** Where a value stands. */
export interface Position {
  /** The attribute that holds it. */
  name: string;
  type: Type;
  /** Set in nested attributes, whose objects may leave out what they do not set. */
  nested?: Nested;
  /** The schema will not convert it, so the expression itself must have the type. */
  exact?: boolean;
}

/** A value of a case as an HCL expression. One that does not fit its type is written as it is, for the CLI to refuse. */
export function expression(input: Input, position: Position, scope: Scope): string {
  const { name, type, exact } = position;
  const marked = input as InputObject;
  switch (markerOf(input)) {
    case "$unknown": {
      const known = expression(marked.$unknown ?? null, position, { variables: scope.variables });
      const deferred = scope.defer?.(name, known);
      // `try` forgets the type of an unknown value, which a provider could otherwise see in a dynamic attribute.
      return deferred === undefined ? known : hasDynamic(type) && !exact ? `try(${deferred})` : deferred;
    }
    case "$variable":
    case "$ref": {
      const kind = typeof type === "string" ? "string" : "any";
      const variable =
        marked.$ref === undefined
          ? scope.variables.use(String(marked.$variable), kind)
          : scope.variables.use(String(marked.$ref), kind, `The value of ${String(marked.$ref)}`);
      return exact && (type === "number" || type === "bool") ? `to${type}(${variable})` : variable;
    }
    case "$type": {
      const inner = type === "dynamic" ? { name, type: marked.$type as unknown as Type, exact: true } : position;
      return expression(marked.$value ?? null, inner, scope);
    }
  }
  if (input === null) return exact && type !== "dynamic" ? nullOf(type) : "null";
  if (!Array.isArray(input) && !isInputObject(input)) return primitive(input, type);
  const literal = Array.isArray(input) ? elements(input, position, scope) : entries(input, position, scope);
  if (!exact || !isCollection(type)) return literal;
  return Object.keys(input).length > 0 ? `to${type[0]}(${literal})` : `(true ? ${literal} : ${sampleOf(type)})`;
}

function isCollection(type: Type): boolean {
  return type[0] === "list" || type[0] === "set" || type[0] === "map";
}

function primitive(input: Input, type: Type): string {
  const value = type === "number" && typeof input === "string" ? (parseNumber(input) ?? input) : input;
  if (value === Infinity || value === -Infinity) return `(${Math.sign(value)} / 0)`;
  const text = isNumber(value) ? numberText(value) : String(value);
  const bare = typeof value === "string" ? type === "bool" && /^(true|false)$/.test(text) : type !== "string";
  return bare ? text : quote(text);
}

function elements(input: Input[], position: Position, scope: Scope): string {
  const typeAt = (index: number): Type => memberType(position.type, index) ?? "dynamic";
  return tupleOf(input.map((one, index) => expression(one, { ...position, type: typeAt(index) }, scope)));
}

function entries(input: InputObject, position: Position, scope: Scope): string {
  const { type, nested, exact } = position;
  const attributes = type[0] === "object" ? Object.keys(type[1]) : undefined;
  const keys = new Set([...Object.keys(input), ...(nested ? [] : (attributes ?? []))]);
  return objectOf(
    [...keys].map((key): Assignment => {
      const place = attributes ? { name: key, nested: nested?.block.attributes[key]?.nested, exact } : position;
      const inner = { ...place, type: memberType(type, key) ?? "dynamic" };
      return [objectKey(unescapeKey(key)), expression(input[key] ?? null, inner, scope)];
    }),
  );
}

/** HCL has no typed literals, but a conditional takes the type of its other branch. */
function nullOf(type: Type): string {
  return typeof type === "string" ? `to${type}(null)` : `(true ? null : ${sampleOf(type)})`;
}

function sampleOf(type: Type): string {
  if (typeof type === "string") return { string: '""', number: "0", bool: "false", dynamic: "null" }[type];
  if (type[0] === "tuple") return tupleOf(type[1].map(sampleOf));
  if (type[0] === "object") {
    return objectOf(Object.entries(type[1]).map(([key, inner]) => [objectKey(unescapeKey(key)), sampleOf(inner)]));
  }
  return `to${type[0]}(${type[0] === "map" ? objectOf([["k", sampleOf(type[1])]]) : tupleOf([sampleOf(type[1])])})`;
}
