import { markerOf, type Input, type InputObject } from "../../values/Input.ts";
import { hasFormat, isPortName, isWaiting, keepsObject, roleOf } from "../roleOf.ts";
import { completesDelete, onlyValues } from "../safety.ts";
import type { SchemaPart } from "../SchemaPart.ts";
import { fieldsAt, wordsOfKey, type Setting } from "./Setting.ts";
import { isRecordData, namesHost } from "./withoutHosts.ts";

/** What a field that is set must be instead, if the generator would not be free to choose it either. */
function restricted(field: SchemaPart, value: Input): Input | undefined {
  const { reserved, locating, paired, naming } = roleOf(field);
  if (completesDelete(field)) return true;
  // How many backups an object keeps while it lives says nothing of its end.
  const isCount = field.kind === "number" && (field.required || field.snakeName.endsWith("_to_keep"));
  if (reserved && !locating && !isCount) return onlyValues(field)?.[0] ?? null;
  if (isWaiting(field.snakeName) && !field.isLeaf && !field.required) return null;
  // Of the numbers that are restricted, that leaves limits on requests.
  if (field.kind !== "number" || paired || naming || hasFormat(field, "mode")) return undefined;
  const ample = onlyValues(field)?.[0];
  return typeof value === "number" && typeof ample === "number" && value >= ample ? undefined : ample;
}

/**
 * By key, what must take the place of an object's switches, limits and ports. Null leaves one out. It has keys that the
 * object lacks where the provider's default would do harm.
 */
export function overridesOf(object: InputObject, setting: Setting): Map<string, Input> {
  const fields = new Map(fieldsAt(setting).map((field) => [String(field.key), field]));
  const given = Object.keys(object).filter((key) => object[key] !== null);
  const [hasHost, isStored] = [given.map(wordsOfKey).some(namesHost), isRecordData(setting)];

  function overrideOf(key: string): Input | undefined {
    const [name, field, value = null] = [wordsOfKey(key), fields.get(key), object[key]];
    const forced = field && value !== null ? restricted(field, value) : undefined;
    if (forced !== undefined) return forced;
    if (field ? field.kind === "bool" : value === true)
      return isWaiting(name) || (value !== null && setting.part.context.backend && keepsObject(name))
        ? false
        : undefined;
    if (isStored || !isPortName(name) || (value !== null && typeof value === "object" && !markerOf(value)))
      return undefined;
    // Beside a host that is not set, or where it is not set itself, only a plain `port` is surely the host's.
    const isPlain = name === "port" && field !== undefined && roleOf(field).paired;
    if (!(value === null ? isPlain && hasHost : isPlain || hasHost)) return undefined;
    return typeof value === "string" || field?.kind === "string" ? "1" : 1;
  }

  const overrides = new Map<string, Input>();
  for (const key of new Set([...given, ...fields.keys()])) {
    const override = overrideOf(key);
    if (override !== undefined) overrides.set(key, override);
  }
  return overrides;
}
