import { equal } from "../values/equal.ts";
import { fingerprint, makeSet } from "../values/makeSet.ts";
import { mapObject } from "../values/mapObject.ts";
import { nestedAt, type Block, type Nested } from "../values/Schema.ts";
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

  // Only elements with the same plain arguments can match, so each config element looks at those alone.
  const names = Object.keys(block.attributes).filter(
    (name) => !block.attributes[name]!.computed && !nestedAt(block, name),
  );
  const keyOf = (element: Value): string => fingerprint(names.map((name) => member(element, name)));
  const unused = new Map<string, Value[]>();
  for (const element of Array.isArray(prior) ? prior : []) {
    const key = keyOf(element);
    if (!unused.get(key)?.push(element)) unused.set(key, [element]);
  }
  return makeSet(
    (config as Value[]).map((element) => {
      const candidates = unused.get(keyOf(element)) ?? [];
      const index = candidates.findIndex((old) => couldComeFrom(block, old, element));
      return index < 0 ? element : proposeNew(block, candidates.splice(index, 1)[0] as Value, element);
    }),
  );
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
