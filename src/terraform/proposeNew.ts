import { equal } from "../values/equal.ts";
import { canonicalText, makeSet } from "../values/makeSet.ts";
import { mapObject } from "../values/mapObject.ts";
import { nestedAt, type Block, type Nested } from "../values/Schema.ts";
import type { Type } from "../values/Type.ts";
import { isObject, isUnknown, member, type Value, type ValueObject } from "../values/Value.ts";
import { visitAttributes, nestedObjects } from "../values/visitAttributes.ts";

/** The new state that core proposes to a plan: the config, with prior values where it leaves computed ones open. */
export function proposeNew(block: Block, prior: Value, config: Value): Value {
  if (prior === null || !isObject(config)) return config;
  return mapObject(config, (given, name) => {
    const [attribute, nested, old] = [block.attributes[name], nestedAt(block, name), member(prior, name)];
    if (attribute?.computed && given === null) {
      // A prior value that holds arguments came from config, so its absence now is a removal.
      return attribute.optional && nested && holdsArguments(nested, old) ? null : old;
    }
    return nested ? proposeNested(nested, old, given) : given;
  });
}

function holdsArguments(nested: Nested, prior: Value): boolean {
  let found = false;
  for (const [object] of nestedObjects(nested, prior, [])) {
    visitAttributes(nested.block, object, (attribute, value) => (found ||= !attribute.computed && value !== null));
  }
  return found;
}

function proposeNested({ nesting, block }: Nested, prior: Value, config: Value): Value {
  if (config === null || isUnknown(config)) return config;
  const paired = (element: Value, key: string | number): Value => proposeNew(block, member(prior, key), element);
  if (nesting === "list") return (config as Value[]).map(paired);
  if (nesting === "map") return mapObject(config as ValueObject, paired);
  if (nesting !== "set") return proposeNew(block, prior, config);
  const take = matcher(block, Array.isArray(prior) ? prior : []);
  return makeSet((config as Value[]).map((element) => proposeNew(block, take(element), element)));
}

/** Gives a function that takes, for a config element, the first prior element that matches and is unused, or null. */
function matcher(block: Block, prior: Value[]): (config: Value) => Value {
  const indexes = new Map<string, Map<string, Set<number>>>();
  const used = new Set<number>();
  const types = Object.entries(block.type[1]);
  return (config) => {
    // A match is equal in these, so only the prior elements that are need a closer look.
    const settled = ([name, type]: [string, Type]): boolean =>
      type[0] === "set" ||
      (!nestedAt(block, name) && (!block.attributes[name]!.computed || member(config, name) !== null));
    const names = types.filter(settled).map(([name]) => name);
    const keyOf = (element: Value): string => canonicalText(names.map((name) => member(element, name)));
    let index = indexes.get(String(names));
    if (!index) {
      indexes.set(String(names), (index = new Map<string, Set<number>>()));
      for (const [position, element] of prior.entries()) {
        const key = keyOf(element);
        index.set(key, (index.get(key) ?? new Set<number>()).add(position));
      }
    }
    const candidates = index.get(keyOf(config)) ?? new Set<number>();
    for (const position of candidates) {
      if (used.has(position) || !couldComeFrom(block, prior[position] as Value, config)) continue;
      used.add(position);
      candidates.delete(position);
      return prior[position] as Value;
    }
    return null;
  };
}

/** True if a prior set element differs from a config element only in computed leaves that the config leaves null. */
function couldComeFrom(block: Block, prior: Value, config: Value): boolean {
  if (!isObject(prior)) return true;
  if (!isObject(config)) return false;
  return Object.entries(prior).every(([name, old]) => {
    const [given, nested] = [member(config, name), nestedAt(block, name)];
    if (equal(old, given)) return true;
    if (block.type[1][name]?.[0] === "set") return false;
    if (!nested) return block.attributes[name]!.computed && given === null;
    if (nested.nesting === "single" || nested.nesting === "group") return couldComeFrom(nested.block, old, given);
    return Object.entries(old ?? {}).every(([key, element]) => {
      const partner = (given as ValueObject | null)?.[key];
      return partner !== undefined && couldComeFrom(nested.block, element as Value, partner);
    });
  });
}
