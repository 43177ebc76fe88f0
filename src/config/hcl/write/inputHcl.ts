import { objectKey, objectOf, quote, revealed, tupleOf, type Assignment } from "../syntax.ts";
import { unescapeKey } from "../../../values/escapeKey.ts";
import { isInputObject, markerOf, type Input, type InputObject } from "../../../values/Input.ts";
import { numberText, parseNumber } from "../../../values/numbers.ts";
import type { Nested } from "../../../values/Schema.ts";
import { hasDynamic, memberType, type Type } from "../../../values/Type.ts";
import { isNumber } from "../../../values/Value.ts";
import { parseLink } from "../../Link.ts";
import { linkHcl } from "./linkHcl.ts";
import { sourceHcl } from "./sourceHcl.ts";
import type { WriteContext } from "./WriteContext.ts";

const COMPUTED = ["$variable", "$ref", "$concat", "$hcl"];

/** Where a value stands. */
export interface ValuePosition {
  /** The attribute that holds it. */
  name: string;
  type: Type;
  /** Set in nested attributes, whose objects may leave out what they do not set. */
  nested?: Nested;
  /** The schema will not convert it, so the expression itself must have the type. */
  exact?: boolean;
}

/** A value of a case as an HCL expression. One that does not fit its type is written as it is, for the CLI to refuse. */
export function inputHcl(input: Input, position: ValuePosition, context: WriteContext): string {
  const { name, type, exact } = position;
  const marked = input as InputObject;
  if (isComputed(input)) {
    const text = computed(marked, type, context);
    const conversion = typeof type === "string" ? type : isCollection(type) ? type[0] : "dynamic";
    const isTyped = !exact || conversion === "dynamic" || (conversion === "string" && "$variable" in marked);
    return isTyped ? text : `to${conversion}(${text})`;
  }
  switch (markerOf(input)) {
    case "$unknown": {
      const known = inputHcl(marked.$unknown ?? null, position, { ...context, defer: undefined });
      const deferred = context.defer?.(name, known);
      // `try` forgets the type of an unknown value, which a provider could otherwise see in a dynamic attribute.
      return deferred === undefined ? known : hasDynamic(type) && !exact ? `try(${deferred})` : deferred;
    }
    case "$type": {
      const inner = type === "dynamic" ? { name, type: marked.$type as unknown as Type, exact: true } : position;
      return inputHcl(marked.$value ?? null, inner, context);
    }
  }
  if (input === null) return exact && type !== "dynamic" ? nullOf(type) : "null";
  if (!Array.isArray(input) && !isInputObject(input)) return primitive(input, type);
  const literal = Array.isArray(input) ? elements(input, position, context) : entries(input, position, context);
  if (!exact || !isCollection(type)) return literal;
  return Object.keys(input).length > 0 ? `to${type[0]}(${literal})` : `(true ? ${literal} : ${sampleOf(type)})`;
}

/** True for an expression that gives a value, as opposed to a value that is written out. */
export function isComputed(input: Input | undefined): boolean {
  return typeof input === "object" && input !== null && COMPUTED.some((kind) => kind in input);
}

/** The argument of a `for_each`, which the CLI refuses if it is sensitive. */
export function forEachHcl(input: Input, context: WriteContext): string {
  const text = inputHcl(input, { name: "for_each", type: "dynamic" }, context);
  return /\bvar\./.test(text) ? revealed(text) : text;
}

/** The `for_each` of a resource, where a list stands for a set. */
export function instancesHcl(forEach: Input, context: WriteContext): string {
  return Array.isArray(forEach) ? `toset(${forEachHcl(forEach, context)})` : forEachHcl(forEach, context);
}

function computed({ $variable, $ref, $concat, $hcl }: InputObject, type: Type, context: WriteContext): string {
  if ($variable !== undefined)
    return context.variables.use(String($variable), typeof type === "string" ? "string" : "any");
  if ($ref !== undefined) return linkHcl(parseLink(String($ref)), context);
  if ($concat === undefined) return sourceHcl(String($hcl), context.variables);
  return `join("", ${inputHcl($concat, { name: "part", type: ["list", "string"] }, context)})`;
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

function elements(input: Input[], position: ValuePosition, context: WriteContext): string {
  const typeAt = (index: number): Type => memberType(position.type, index) ?? "dynamic";
  return tupleOf(input.map((one, index) => inputHcl(one, { ...position, type: typeAt(index) }, context)));
}

function entries(input: InputObject, position: ValuePosition, context: WriteContext): string {
  const { type, nested, exact } = position;
  const attributes = type[0] === "object" ? Object.keys(type[1]) : undefined;
  const keys = new Set([...Object.keys(input), ...(nested ? [] : (attributes ?? []))]);
  return objectOf(
    [...keys].map((key): Assignment => {
      const place = attributes ? { name: key, nested: nested?.block.attributes[key]?.nested, exact } : position;
      const inner = { ...place, type: memberType(type, key) ?? "dynamic" };
      return [objectKey(unescapeKey(key)), inputHcl(input[key] ?? null, inner, context)];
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
