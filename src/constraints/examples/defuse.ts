import { expressionOf } from "../../config/Expression.ts";
import { unescapeKey } from "../../values/escapeKey.ts";
import { markerOf, type Input, type InputObject } from "../../values/Input.ts";
import { isNumber } from "../../values/Value.ts";
import { hasFormat, isPortName, isWaiting, keepsObject, roleOf } from "../roleOf.ts";
import { onlyValues } from "../safety.ts";
import type { SchemaPart } from "../SchemaPart.ts";
import { defuseText } from "./defuseText.ts";
import { lastName, underKey, wordsOfKey, type Setting } from "./Setting.ts";
import { isRun } from "./withoutCommand.ts";
import { isRecordData, namesHost, withClosedUrls } from "./withoutHosts.ts";

/** While a text is defused, a character from here on stands for each reference in it. */
const FIRST_MARK = 0xe000;
const MARK = /([\uE000-\uEFFF])/;

function defuseParts(parts: Input[], setting: Setting): Input {
  const marked = parts.map((part, index) =>
    typeof part === "object" ? String.fromCharCode(FIRST_MARK + index) : String(part),
  );
  const text = defuseText(marked.join(""), setting, defuseData);
  if (text === marked.join("")) return { $concat: parts };
  const kept = text
    .split(MARK)
    .flatMap((piece) => (MARK.test(piece) ? (parts[piece.charCodeAt(0) - FIRST_MARK] ?? []) : piece || []));
  return kept.length === 1 ? kept[0]! : { $concat: kept };
}

function defuseData(data: Input, setting: Setting): Input {
  return defuseValue(data, setting) ?? null;
}

/** What the schema's field must be whatever the example says. Null leaves it out. */
function overridden(field: SchemaPart, value: Input): Input | undefined {
  const { reserved, paired, naming } = roleOf(field);
  if (reserved) return onlyValues(field)?.[0] ?? null;
  if (isWaiting(field.snakeName) && !field.isLeaf && !field.required) return null;
  // Of the numbers that are restricted, that leaves limits on requests.
  const isOther = field.kind !== "number" || paired || naming || hasFormat(field, "mode");
  const ample = isOther ? undefined : (onlyValues(field)?.[0] as number | undefined);
  return typeof value === "number" && value >= (ample ?? 0) ? undefined : ample;
}

/** True for a port that goes with a host. Of several ports beside a host that is not set, only a plain one does. */
function isPairedPort(name: string, given: string[], field: SchemaPart | undefined): boolean {
  return (
    isPortName(name) && (given.some(namesHost) || (name === "port" && field !== undefined && roleOf(field).paired))
  );
}

function defuseObject(object: InputObject, setting: Setting): InputObject {
  const { part, isKeyed } = setting;
  const fields = part.kind === "object" && !isKeyed ? part.members : undefined;
  const given = Object.keys(object).flatMap((key) => (object[key] === null ? [] : wordsOfKey(key)));
  const isStored = isRecordData(setting);
  const added: InputObject = {};
  for (const field of fields?.filter(({ key }) => (object[key] ?? null) === null) ?? []) {
    // Left out, these would take the provider's default.
    if (field.kind === "bool" && isWaiting(field.snakeName)) added[field.key] = false;
    if (!isStored && field.snakeName === "port" && roleOf(field).paired && given.some(namesHost))
      added[field.key] = onlyValues(field)![0]!;
  }
  const hasPort = given.some(isPortName) || "port" in added;
  const label = object.name ?? object.key;
  const defused = Object.entries(object).flatMap(([key, value]): [string, Input][] => {
    const [name, field] = [wordsOfKey(key), fields && part.member(key)];
    if (value === null) return [[key, value]];
    const forced = field && overridden(field, value);
    if (forced !== undefined) return forced === null ? [] : [[key, forced]];
    const isSwitch = field ? field.kind === "bool" : value === true;
    if (isSwitch && (isWaiting(name) || (part.context.backend && keepsObject(name)))) return [[key, false]];
    if (
      !isStored &&
      isPairedPort(name, given, field) &&
      (isNumber(value) || typeof value === "string" || markerOf(value))
    )
      return [[key, typeof value === "string" || field?.kind === "string" ? "1" : 1]];
    let inner: Setting = field
      ? { ...setting, part: field, names: [...setting.names, name], hasPort }
      : underKey({ ...setting, part: (!isKeyed && part.member(key)) || part }, unescapeKey(key), hasPort);
    // The object of a map has fields of its own again.
    if (!field && !isKeyed && part.kind === "map" && part.element.kind !== "string")
      inner = { ...inner, isKeyed: part.element.isLeaf };
    if (name === "value" && typeof label === "string") inner = underKey(inner, label);
    const result = defuseValue(value, inner);
    return result === undefined ? [] : [[field ? key : withClosedUrls(key), result]];
  });
  return { ...Object.fromEntries(defused), ...added };
}

/** Undefined for what cannot be judged. */
function defuseValue(value: Input, setting: Setting): Input | undefined {
  if (typeof value === "string") return defuseText(value, setting, defuseData);
  if (typeof value !== "object" || value === null || isNumber(value)) return value;
  if (Array.isArray(value))
    return value.flatMap((element, index) => {
      const part = (!setting.isKeyed && setting.part.member(index)) || setting.part;
      const defused = defuseValue(element, { ...setting, part });
      return defused === undefined ? [] : [defused];
    });
  const [marker, expression] = [markerOf(value), expressionOf(value, [])];
  // The keys of a document are data, whatever they are called.
  if (setting.names.includes("") || !(marker || expression)) return defuseObject(value, setting);
  if (marker === "$type") return { ...value, $value: defuseData(value.$value ?? null, setting) };
  if (marker === "$unknown") return { $unknown: defuseData(value.$unknown ?? null, setting) };
  if (expression?.kind === "$concat" && Array.isArray(expression.argument))
    return defuseParts(expression.argument, setting);
  if (marker !== "$ref") return undefined;
  if (!isRun(setting)) return value;
  const command = defuseText(lastName(setting), setting, defuseData);
  return setting.part.isLeaf
    ? command
    : setting.part.kind === "list" && setting.part.element.isLeaf
      ? [command]
      : undefined;
}

/**
 * An example's config, already fitted to the schema, as it may be sent: it runs no command, dials no host, touches no
 * file outside the scratch directory, leaves nothing behind and waits for nothing. The rest stays as it is written.
 * References stay, except in a command. Any other expression cannot be judged, and is left out.
 */
export function defuse(root: SchemaPart, config: InputObject): InputObject {
  if (root.context.validateOnly) return config;
  return defuseObject(config, {
    part: root,
    names: root.chain.flatMap((one) => (one.isField ? one.snakeName : [])),
    addresses: new Map(),
  });
}
