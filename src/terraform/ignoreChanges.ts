import { parseAddress } from "../config/parseAddress.ts";
import { makeSet } from "../values/makeSet.ts";
import { mapObject } from "../values/mapObject.ts";
import { stepKey, valueAt, type Path } from "../values/Path.ts";
import { nestedAt, type Block } from "../values/Schema.ts";
import { memberType, type Type } from "../values/Type.ts";
import { isObject, isUnknown, type Value, type ValueObject } from "../values/Value.ts";

/** The object with everything that only its provider can set left open. */
function argumentsOf(block: Block, object: Value): Value {
  if (!isObject(object)) return object;
  return mapObject(object, (value, name) => {
    const nested = nestedAt(block, name);
    if (block.attributes[name]?.computed && !block.attributes[name].optional) return null;
    if (!nested || value === null) return value;
    const inner = (one: Value): Value => argumentsOf(nested.block, one);
    if (Array.isArray(value)) return nested.nesting === "set" ? makeSet(value.map(inner)) : value.map(inner);
    return nested.nesting === "map" ? mapObject(value as ValueObject, inner) : inner(value);
  });
}

/** A path must lead somewhere in both values, unless it ends at a map's key, which may come or go. */
function keepAt(type: Type, prior: Value, config: Value, [step, ...rest]: Path): Value {
  if (step === undefined) return prior;
  if (isUnknown(config) || typeof type === "string" || type[0] === "set") return config;
  const [key, old] = [stepKey(step), valueAt(prior, [step])];
  if (type[0] === "map" && rest.length === 0) {
    const { [key]: _, ...others } = (config ?? {}) as ValueObject;
    return old === undefined ? config && others : { ...others, [key]: old };
  }
  const given = valueAt(config, [step]);
  if (old === undefined || given === undefined) return config;
  const kept = keepAt(memberType(type, key) as Type, old, given, rest);
  return Array.isArray(config) ? config.with(key as number, kept) : { ...(config as ValueObject), [key]: kept };
}

/** The config of an update, with what the object has in the places whose changes are to be ignored. */
export function ignoreChanges(block: Block, ignored: string[] | "all", prior: Value, config: Value): Value {
  if (ignored === "all") return argumentsOf(block, prior);
  return ignored.reduce((kept, path) => keepAt(block.type, prior, kept, parseAddress(path) as Path), config);
}
