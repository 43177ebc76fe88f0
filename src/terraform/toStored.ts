import type { Stored } from "../driver/Keeper.ts";
import type { ObjectState } from "../provider/Reply.ts";
import { unescapeKey } from "../values/escapeKey.ts";
import { isInputObject, type Input } from "../values/Input.ts";
import { numberText } from "../values/numbers.ts";
import type { ResourceSchema } from "../values/Schema.ts";
import { parseStateJson, toStateJson } from "../values/stateJson.ts";
import { memberType, travelsTyped, type Type } from "../values/Type.ts";
import { isNumber } from "../values/Value.ts";

export function toStored({ version, block, identity }: ResourceSchema, object: ObjectState, tainted: boolean): Stored {
  const stored: Stored = { version, json: toStateJson(block.type, object.state), private: object.private, tainted };
  if (identity && object.identity !== null) {
    stored.identity = { version: identity.version, json: toStateJson(identity.type, object.identity) };
  }
  return stored;
}

/** An object that another release stored, as core hands it on: at the same version, less the attributes that are gone. */
export function handedTo(schema: ResourceSchema, stored: Stored): Stored {
  return stored.version === schema.version
    ? { ...stored, json: writeJson(parseStateJson(stored.json), schema.block.type) }
    : stored;
}

/** Writes parsed state JSON back. Given a type, it leaves out the attributes that the type lacks. */
export function writeJson(data: Input, type?: Type): string {
  if (isNumber(data)) return numberText(data);
  const known = type && !travelsTyped(type) ? type : undefined;
  if (Array.isArray(data)) return `[${data.map((one, i) => writeJson(one, known && memberType(known, i))).join(",")}]`;
  if (!isInputObject(data)) return JSON.stringify(data);
  const entries = Object.entries(data)
    .filter(([key]) => known?.[0] !== "object" || memberType(known, key))
    .map(([key, one]) => `${JSON.stringify(unescapeKey(key))}:${writeJson(one, known && memberType(known, key))}`);
  return `{${entries.join(",")}}`;
}
