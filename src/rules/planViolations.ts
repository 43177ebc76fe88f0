import type { Violation } from "../rules/Fault.ts";
import { equal } from "../values/equal.ts";
import { mapUnknowns } from "../values/mapUnknowns.ts";
import type { Path } from "../values/Path.ts";
import type { Attribute, Block, Nested } from "../values/Schema.ts";
import { hasUnknown, isUnknown, member, unknown, unwrap, type Value } from "../values/Value.ts";

/** The values at one place. */
interface PlanValues {
  prior: Value;
  config: Value;
  planned: Value;
  path: Path;
}

function into(
  { prior, config, planned, path }: PlanValues,
  key: string | number,
  step: Path[number] = key,
): PlanValues {
  return {
    prior: member(prior, key),
    config: member(config, key),
    planned: member(planned, key),
    path: [...path, step],
  };
}

function broken({ config, planned, path }: PlanValues, message: string): Violation[] {
  return [{ path, message, expected: config, actual: planned }];
}

/**
 * Every way in which a plan departs from its config. A provider may fill in what is computed and left open, and may
 * keep a prior value that it holds to be equivalent; nothing else. `expected` is the config, `actual` the plan.
 */
export function planViolations(block: Block, prior: Value, config: Value, planned: Value): Violation[] {
  return inObject(block, { prior, config, planned, path: [] });
}

function inObject(block: Block, place: PlanValues): Violation[] {
  const { config, planned } = place;
  if (planned === null || config === null) {
    return planned === config
      ? []
      : broken(place, planned === null ? "planned as absent" : "planned, but not configured");
  }
  // The attributes of an unknown object are unknown, not null.
  const at = (name: string): PlanValues => {
    const inner = into(place, name);
    return {
      ...inner,
      config: isUnknown(config) ? unknown() : inner.config,
      planned: isUnknown(planned) ? unknown() : inner.planned,
    };
  };
  const violations: Violation[] = [];
  for (const name in block.attributes) {
    if (equal(member(planned, name), member(config, name)) && !isUnknown(planned) && !isUnknown(config)) continue;
    violations.push(...inAttribute(block.attributes[name] as Attribute, at(name)));
  }
  for (const name in block.blocks) violations.push(...inBlocks(block.blocks[name] as Nested, at(name)));
  return violations;
}

function inAttribute(attribute: Attribute, place: PlanValues): Violation[] {
  const planned = mapUnknowns(attribute.type, place.planned, unknown);
  const { prior, config } = place;
  const [unset, absent] = [unwrap(config) === null, unwrap(planned) === null];
  if (equal(planned, config) || (equal(planned, prior) && !absent && !unset)) return [];
  if (attribute.computed && (!attribute.optional || unset)) return [];
  if (unset && !absent) return broken(place, "planned a value for an attribute that is not computed");
  if (unset) return attribute.nested ? [] : broken(place, "the planned null has another type than the config's");
  if (attribute.writeOnly && absent) return [];
  if (!attribute.nested) return broken(place, "the planned value is neither the config's nor the prior one");

  const { nesting } = attribute.nested;
  if (absent || isUnknown(planned)) return broken(place, `planned as ${absent ? "absent" : "unknown"}`);
  if (nesting !== "set") return inElements(attribute.nested, place);
  const [low, high] = countRange(planned);
  const [least, most] = countRange(config);
  return high < least || most < low ? broken(place, "the number of elements differs from the config's") : [];
}

/** Elements of a set that hold unknowns may turn out to be the same one. */
function countRange(set: Value): [number, number] {
  if (!Array.isArray(set)) return [0, Infinity];
  return [hasUnknown(set) ? 1 : set.length, set.length];
}

function inBlocks(nested: Nested, place: PlanValues): Violation[] {
  const { config, planned } = place;
  if (equal(planned, config)) return [];
  if (isUnknown(config)) return broken(place, "planned known blocks where the config is unknown");
  if (isUnknown(planned)) return broken(place, "the blocks are planned as unknown");
  if (nested.nesting === "single" || nested.nesting === "group") return inObject(nested.block, place);
  if (planned === null) return broken(place, "the blocks are planned as null; no blocks is an empty collection");
  if (Object.values(planned).some(isUnknown)) return broken(place, "a whole block is planned as unknown");
  return nested.nesting === "set" ? [] : inElements(nested, place);
}

function inElements({ nesting, block }: Nested, place: PlanValues): Violation[] {
  if (nesting === "single") return inObject(block, place);
  if (isUnknown(place.config)) return broken(place, "planned known elements where the config is unknown");
  const [keys, wanted] = [Object.keys(place.planned as object), Object.keys(place.config as object)];
  if (keys.length !== wanted.length) return broken(place, "the number of elements differs from the config's");
  if (nesting === "list") return keys.flatMap((_, index) => inObject(block, into(place, index)));
  if (!equal(keys.sort(), wanted.sort())) return broken(place, "the keys differ from the config's");
  return keys.flatMap((key) => inObject(block, into(place, key, { key })));
}
