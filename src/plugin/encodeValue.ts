import { Encoder, ExtData } from "@msgpack/msgpack";
import { toConcrete } from "../values/concrete.ts";
import { unescapeKey } from "../values/escapeKey.ts";
import { numberText } from "../values/numbers.ts";
import { memberType, travelsTyped, type Type } from "../values/Type.ts";
import { typeToJson } from "../values/typeJson.ts";
import {
  isNumber,
  isUnknown,
  type BigNumber,
  type Refinements,
  type Value,
  type ValueObject,
} from "../values/Value.ts";

const encoder = new Encoder({ useBigInt64: true, maxDepth: 1000 });
const UNKNOWN = new ExtData(0, new Uint8Array(1));
/** The msgpack extension of an unknown value with refinements. */
export const REFINED = 12;
const SMALL_MAP = 0x80;

/** A value in msgpack, as core writes it. */
export function encodeValue(type: Type, value: Value): Uint8Array {
  return encoder.encode(toWire(type, value));
}

function toWire(type: Type, value: Value): unknown {
  if (value === null) return null;
  if (isUnknown(value)) return wireUnknown(value.$unknown);
  if (travelsTyped(type)) {
    const { $type, $value } = toConcrete(type, value);
    return [Buffer.from(typeToJson($type)), toWire($type, $value)];
  }
  if (isNumber(value)) return wireNumber(value);
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((element, index) => toWire(memberType(type, index) as Type, element));
  // An object without a prototype is slow, and only the key `__proto__` needs one.
  const object = ("$__proto__" in value ? Object.create(null) : {}) as Record<string, unknown>;
  for (const key in value) {
    object[unescapeKey(key)] = toWire(memberType(type, key) as Type, (value as ValueObject)[key] as Value);
  }
  return object;
}

/** Only a provider refines an unknown, so only one that reads refinements is sent any. */
function wireUnknown({ notNull, prefix, min, max, minLength, maxLength }: Refinements): ExtData {
  const bounds = [min, max].map((bound) => bound && [wireNumber(bound[0]), bound[1]]);
  // The keys are the integers from 1, which the library cannot write.
  const entries = [notNull && false, prefix, ...bounds, minLength, maxLength].flatMap((one, index) =>
    one === undefined ? [] : [Buffer.of(index + 1, ...encoder.encode(one))],
  );
  if (entries.length === 0) return UNKNOWN;
  return new ExtData(REFINED, Buffer.concat([Buffer.of(SMALL_MAP + entries.length), ...entries]));
}

/** An int64 goes as an integer, a fraction that a double holds exactly (0.5) as a float, all else (0.1) as text. */
function wireNumber(value: number | BigNumber): number | bigint | string {
  if (typeof value === "number" && ((value | 0) === value || !Number.isFinite(value))) return value;
  const text = numberText(value);
  // oxlint-disable-next-line number-arg-out-of-range -- the limit has been 100 since ES2018
  if (text.includes(".")) return Number(text).toFixed(100).replace(/0+$/, "") === text ? Number(text) : text;
  const integer = BigInt(text);
  return BigInt.asIntN(64, integer) === integer ? integer : text;
}
