import { toConcrete } from "../../values/concrete.ts";
import { convert } from "../../values/convert.ts";
import { unescapeKey } from "../../values/escapeKey.ts";
import type { Input } from "../../values/Input.ts";
import { mapObject } from "../../values/mapObject.ts";
import { memberType, type Type } from "../../values/Type.ts";
import { isUnknown, unknown, type Typed, type Value, type ValueObject } from "../../values/Value.ts";

// The evaluator's values are `Typed`, with the whole concrete type at the top. Only a null or an unknown is `dynamic`.

export function typedText(text: string): Typed {
  return { $type: "string", $value: text.normalize() };
}

export function typedBool(value: boolean): Typed {
  return { $type: "bool", $value: value };
}

export function typedUnknown($type: Type = "dynamic"): Typed {
  return { $type, $value: unknown() };
}

export function typedTuple(elements: Typed[]): Typed {
  return { $type: ["tuple", elements.map(({ $type }) => $type)], $value: elements.map(({ $value }) => $value) };
}

/** The keys must be escaped. */
export function typedObject(attributes: Record<string, Typed>): Typed {
  const $value = mapObject(attributes, (one) => one.$value);
  return { $type: ["object", mapObject(attributes, (one) => one.$type)], $value };
}

/** An input or a value with the type that HCL would give it. */
export function inferType(value: unknown): Typed {
  return toConcrete("dynamic", convert("dynamic", value, "plan"));
}

/** The word that a type starts with, such as `string` or `list`. */
export function kindOf({ $type }: Pick<Typed, "$type">): string {
  return typeof $type === "string" ? $type : $type[0];
}

export function isKeyed(typed: Pick<Typed, "$type">): boolean {
  return ["map", "object"].includes(kindOf(typed));
}

export function isSequence(typed: Pick<Typed, "$type">): boolean {
  return ["list", "set", "tuple"].includes(kindOf(typed));
}

/** For messages, which never show a value. */
export function describe(typed: Typed): string {
  return typed.$value === null ? "null" : `${kindOf(typed) === "object" ? "an" : "a"} ${kindOf(typed)}`;
}

/** Core's order of strings, which is that of their code points. */
export function compareText(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** The members of a known collection in core's order, each with its index or its escaped key. */
export function entriesOf({ $type, $value }: Typed): [key: string | number, member: Typed][] {
  const entry = (one: Value, key: string | number): [string | number, Typed] => [
    key,
    { $type: memberType($type, key) as Type, $value: one },
  ];
  if (!Array.isArray($value)) {
    const keys = Object.keys($value as ValueObject).sort((a, b) => compareText(unescapeKey(a), unescapeKey(b)));
    return keys.map((key) => entry(($value as ValueObject)[key] as Value, key));
  }
  const isTextSet = $type[0] === "set" && $value.every((one) => typeof one === "string");
  return (isTextSet ? $value.toSorted(compareText) : $value).map(entry);
}

export function elementsOf(typed: Typed): Typed[] {
  return entriesOf(typed).map(([, element]) => element);
}

/** A value as an input. It keeps its type only where brackets or braces would give it another. */
export function typedToInput(typed: Typed): Input {
  const { $type, $value } = typed;
  if (isUnknown($value)) return { $unknown: {} };
  if ($value === null || typeof $type === "string") return $value as Input;
  if ($type[0] === "tuple") return elementsOf(typed).map(typedToInput);
  if ($type[0] !== "object") return typed as unknown as Input;
  return mapObject($value as ValueObject, (one, key) => typedToInput({ $type: $type[1][key] as Type, $value: one }));
}
