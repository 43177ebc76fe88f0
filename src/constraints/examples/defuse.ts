import { expressionOf } from "../../config/Expression.ts";
import { unescapeKey } from "../../values/escapeKey.ts";
import { markerOf, type Input, type InputObject } from "../../values/Input.ts";
import { isNumber } from "../../values/Value.ts";
import { isPortName } from "../roleOf.ts";
import type { SchemaPart } from "../SchemaPart.ts";
import { defuseText } from "./defuseText.ts";
import { changeParts } from "./marks.ts";
import { overridesOf } from "./overridesOf.ts";
import { underKey, wordsOfKey, type Setting } from "./Setting.ts";
import { isRun } from "./withoutCommand.ts";
import { withClosedUrls } from "./withoutHosts.ts";

function defuseParts(parts: Input[], setting: Setting): Input {
  return changeParts(parts, (text) => defuseText(text, setting, defuseData));
}

/** Undefined if it must go, and one text cannot take its place. */
function defuseReference(reference: Input, setting: Setting): Input | undefined {
  const { part } = setting;
  const defused = defuseParts([reference], setting);
  if (defused === reference || part.isLeaf) return defused;
  if (!isRun(setting) && !(part.isCollection && part.element.isLeaf)) return reference;
  return (part.kind === "list" || part.kind === "set") && part.element.isLeaf ? [defused] : undefined;
}

function settingOf(part: SchemaPart): Setting {
  return {
    part,
    names: part.chain.flatMap((one) => (one.isField ? one.snakeName : [])),
    addresses: { four: new Map(), six: new Map() },
  };
}

function defuseData(data: Input, setting: Setting): Input {
  return defuseValue(data, setting) ?? null;
}

function memberSetting(setting: Setting, key: string, hasPort: boolean): Setting {
  const member = setting.isKeyed ? undefined : setting.part.member(key);
  const inner = underKey({ ...setting, part: member ?? setting.part }, unescapeKey(key), hasPort);
  // The objects of a map have fields of their own again.
  return { ...inner, isKeyed: !member || (!member.isField && member.isLeaf) };
}

function defuseObject(object: InputObject, setting: Setting): InputObject {
  const overrides = overridesOf(object, setting);
  const hasPort = [...overrides.keys()].some((key) => isPortName(wordsOfKey(key)));
  const label = object.name ?? object.key;
  const rest = Object.entries(object).flatMap(([key, value]): [string, Input][] => {
    if (overrides.has(key)) return [];
    const inner = memberSetting(setting, key, hasPort);
    // A list of names and values is a map by other means.
    const defused = defuseValue(value, key === "value" && typeof label === "string" ? underKey(inner, label) : inner);
    return defused === undefined ? [] : [[withClosedUrls(key), defused]];
  });
  return Object.fromEntries([...rest, ...[...overrides].filter(([, value]) => value !== null)]);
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
  return marker === "$ref" ? defuseReference(value, setting) : undefined;
}

/**
 * An example's config, already fitted to the schema, as it may be sent: it runs no command, dials no host, touches no
 * file outside the scratch directory, leaves nothing behind and waits for nothing. The rest stays as it is written.
 * References stay, except in a command and where they may give a host or a file that was not defused as one. Any other
 * expression cannot be judged, and is left out.
 */
export function defuse(root: SchemaPart, config: InputObject): InputObject {
  return root.context.validateOnly ? config : defuseObject(config, settingOf(root));
}

/** The same for one primitive. */
export function defuseLeaf(part: SchemaPart, value: Input): Input {
  return part.context.validateOnly ? value : defuseData(value, settingOf(part));
}
