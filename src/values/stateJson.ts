import { fromConcrete, toConcrete } from "./concrete.ts";
import { convert } from "./convert.ts";
import { ValueError } from "./ValueError.ts";
import { escapeKey, inputKey, unescapeKey } from "./escapeKey.ts";
import { isInputObject, type Input } from "./Input.ts";
import { mapObject } from "./mapObject.ts";
import { numberText } from "./numbers.ts";
import { parseJson } from "./parseJson.ts";
import { memberType, travelsTyped, type Type } from "./Type.ts";
import { typeFromJson, typeToJson } from "./typeJson.ts";
import { isNumber, isUnknown, type Value, type ValueObject } from "./Value.ts";

/** Writes a value as the state file holds it. Unknowns become null. Throws `ValueError` for an infinity. */
export function toStateJson(type: Type, value: Value): string {
  if (value === null || isUnknown(value)) return "null";
  if (travelsTyped(type)) {
    const { $type, $value } = toConcrete(type, value);
    return `{"value":${toStateJson($type, $value)},"type":${typeToJson($type)}}`;
  }
  if (value === Infinity || value === -Infinity) throw new ValueError("an infinite number cannot be stored");
  if (isNumber(value)) return numberText(value);
  if (typeof value !== "object") return JSON.stringify(value);
  const inner = (one: Value, key: string | number): string => toStateJson(memberType(type, key) as Type, one);
  if (Array.isArray(value)) return `[${value.map(inner).join(",")}]`;
  const entries = Object.entries(value as ValueObject);
  return `{${entries.map(([key, one]) => `${JSON.stringify(unescapeKey(key))}:${inner(one, key)}`).join(",")}}`;
}

/** Parses state JSON with no schema. */
export function parseStateJson(json: string): Input {
  return parseJson(json, escapeKey);
}

/** Reads state JSON under a type. Attributes that the type lacks are dropped, and missing ones are null. */
export function fromStateJson(type: Type, json: string): Value {
  return convert(type, reshape(type, parseStateJson(json)), "reply");
}

function reshape(type: Type, data: Input): unknown {
  if (travelsTyped(type) && isInputObject(data)) {
    const $type = typeFromJson(data.type, inputKey);
    return fromConcrete(type, { $type, $value: convert($type, reshape($type, data.value ?? null), "reply") });
  }
  if (typeof type === "string") return data;
  if (Array.isArray(data)) return data.map((one, index) => reshape(memberType(type, index) ?? "string", one));
  if (!isInputObject(data) || type[0] === "tuple") return data;
  return type[0] === "object"
    ? mapObject(type[1], (inner, name) => reshape(inner, data[name] ?? null))
    : mapObject(data, (one) => reshape(type[1], one));
}
