import { Decoder, ExtData } from "@msgpack/msgpack";
import { fromConcrete } from "../values/concrete.ts";
import { within } from "../values/convert.ts";
import { ValueError } from "../values/ValueError.ts";
import { equal } from "../values/equal.ts";
import { escapeKey } from "../values/escapeKey.ts";
import { makeSet } from "../values/makeSet.ts";
import { mapObject } from "../values/mapObject.ts";
import { parseNumber, toNumber } from "../values/numbers.ts";
import { fromStateJson } from "../values/stateJson.ts";
import { formatType, travelsTyped, type Type } from "../values/Type.ts";
import { typeFromJson } from "../values/typeJson.ts";
import { isTyped, unknown, type BigNumber, type Refinements, type Value } from "../values/Value.ts";
import { REFINED } from "./encodeValue.ts";
import { textOf, type WireValue } from "./wire.ts";

// Strings stay bytes until we read them, which keeps a leading U+FEFF. Keys are escaped as they are read, since the
// library refuses `__proto__`.
const decoder = new Decoder({
  useBigInt64: true,
  rawStrings: true,
  keyDecoder: {
    canBeCached: () => true,
    decode: (bytes, offset, length) => escapeKey((bytes as Buffer).toString("utf8", offset, offset + length)),
  },
});

const MAX_REFINEMENT_BYTES = 1024;

/** The canonical value in a reply. Throws where core's decoder would. */
export function decodeValue(type: Type, wire: WireValue | null | undefined): Value {
  if (wire?.msgpack.length) return fromWire(type, unpack(wire.msgpack));
  return wire?.json.length ? fromStateJson(type, textOf(wire.json)) : null;
}

function unpack(bytes: Uint8Array): unknown {
  return decoder.decode(Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes));
}

function fromWire(type: Type, data: unknown): Value {
  if (data === null) return null;
  if (data instanceof ExtData) return fromExtension(type, data);
  if (type === "string" && data instanceof Uint8Array) return textOf(data).normalize();
  if (type === "bool" && typeof data === "boolean") return data;
  if (type === "number") return fromNumber(data);
  if (travelsTyped(type)) {
    if (!Array.isArray(data) || data.length !== 2 || !(data[0] instanceof Uint8Array)) {
      throw new ValueError("expected a dynamic value with its type");
    }
    const $type = typeFromJson(JSON.parse(textOf(data[0])));
    return fromConcrete(type, { $type, $value: fromWire($type, data[1]) });
  }
  if (typeof type !== "string") {
    if (type[0] === "map" || type[0] === "object") {
      if (Object.getPrototypeOf(data) === Object.prototype) return fromMap(type, data as Record<string, unknown>);
    } else if (Array.isArray(data)) {
      if (type[0] !== "tuple") {
        const elements = sameTyped(data.map((one, index) => within(index, () => fromWire(type[1], one))));
        return type[0] === "set" ? makeSet(elements) : elements;
      }
      if (data.length === type[1].length) return type[1].map((one, i) => within(i, () => fromWire(one, data[i])));
    }
  }
  throw new ValueError(`expected ${formatType(type)}`);
}

function fromMap(type: Exclude<Type, string>, data: Record<string, unknown>): Value {
  if (type[0] !== "object") {
    const map = mapObject(data, (one, key) => within({ key }, () => fromWire(type[1] as Type, one)));
    sameTyped(Object.values(map));
    return map;
  }
  for (const name in data) if (!(name in type[1])) throw new ValueError("the schema has no such attribute", [name]);
  return mapObject(type[1], (inner, name) => {
    if (data[name] === undefined) throw new ValueError("the attribute is missing", [name]);
    return data[name] === null ? null : within(name, () => fromWire(inner, data[name]));
  });
}

function sameTyped(elements: Value[]): Value[] {
  const typed = elements.filter(isTyped);
  if (typed.some(({ $type }) => !equal($type, typed[0]?.$type))) throw new ValueError("the elements differ in type");
  return elements;
}

function fromNumber(data: unknown): number | BigNumber {
  if (typeof data === "bigint" || (typeof data === "number" && !Number.isNaN(data))) return toNumber(data);
  const number = data instanceof Uint8Array ? parseNumber(textOf(data)) : undefined;
  if (number === undefined) throw new ValueError("expected number");
  return number;
}

function fromExtension(type: Type, extension: ExtData): Value {
  const payload = extension.data as Uint8Array;
  if (payload.length <= 1) return unknown();
  if (extension.type !== REFINED || payload.length > MAX_REFINEMENT_BYTES) {
    throw new ValueError(`unsupported msgpack extension ${extension.type} of ${payload.length} bytes`);
  }
  if (travelsTyped(type)) return unknown();
  const { 1: isNull, 2: prefix, 3: min, 4: max, 5: minLength, 6: maxLength } = unpack(payload) as unknown[];
  const collection = type[0] === "list" || type[0] === "set" || type[0] === "map";
  if (
    (prefix && type !== "string") ||
    ((min || max) && type !== "number") ||
    ((minLength ?? maxLength) && !collection)
  ) {
    throw new ValueError(`the refinements of an unknown value do not fit ${formatType(type)}`);
  }
  if (isNull === true) return null;
  const bound = (pair: unknown): Refinements["min"] => [fromNumber((pair as unknown[])[0]), (pair as boolean[])[1]!];
  const refinements: Refinements = {};
  if (isNull === false) refinements.notNull = true;
  if (prefix) refinements.prefix = textOf(prefix as Uint8Array).normalize();
  if (min) refinements.min = bound(min);
  if (max) refinements.max = bound(max);
  if (minLength) refinements.minLength = Number(minLength);
  if (maxLength !== undefined) refinements.maxLength = Number(maxLength);
  const known = refinements.notNull ? collapse(type, refinements) : undefined;
  return known ?? { $unknown: refinements };
}

/** The known value that the refinements of a non-null unknown amount to, if they leave only one. */
function collapse(type: Type, { min, max, minLength = 0, maxLength }: Refinements): Value | undefined {
  if (min?.[1] && equal(min, max)) return min[0];
  if (minLength !== maxLength) return undefined;
  if (minLength === 0) return type[0] === "map" ? {} : [];
  const enumerable = type[0] === "list" || (type[0] === "set" && minLength === 1);
  return enumerable ? Array.from({ length: minLength }, unknown) : undefined;
}
