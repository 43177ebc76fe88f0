import { convert } from "../values/convert.ts";
import { copy } from "../values/copy.ts";
import { equal } from "../values/equal.ts";
import { mapObject } from "../values/mapObject.ts";
import type { Path } from "../values/Path.ts";
import type { Block } from "../values/Schema.ts";
import { isObject, member, unknown, type Value } from "../values/Value.ts";
import type { AttributeDefinition, BlockDefinition, ResourceDefinition } from "./ProviderDefinition.ts";

type Choose = (attribute: AttributeDefinition, proposed: Value, config: Value) => unknown;

/** What an in-process resource plans unless it says otherwise. It follows the Framework's conventions. */
export function defaultPlan(
  resource: ResourceDefinition,
  block: Block,
  { prior, proposed, config }: Record<"prior" | "proposed" | "config", Value>,
): { planned: Value; requiresReplace: Path[] } {
  const plan = (changed: boolean, choose: Choose): Value =>
    convert(block.type, rewrite(resource.schema, proposed, config, choose, changed), "reply");
  const settle: Choose = (attribute, value, given) =>
    attribute.writeOnly ? null : given === null && attribute.default !== undefined ? attribute.default : value;

  const settled = plan(false, settle);
  if (equal(settled, prior)) return { planned: copy(prior), requiresReplace: [] };
  const replacing = Object.keys(block.type[1]).filter(
    (name) =>
      (!resource.update || resource.schema.attributes?.[name]?.forceNew) &&
      !equal(member(settled, name), member(prior, name)),
  );
  const planned = plan(true, (attribute, value, given) => {
    const open = attribute.computed && given === null && attribute.default === undefined;
    return open && !(attribute.stable && value !== null) ? unknown() : settle(attribute, value, given);
  });
  return { planned, requiresReplace: replacing.map((name) => [name]) };
}

/**
 * Rebuilds a proposed object with each attribute chosen anew. Set elements have no identity, so in a plan that has
 * `changed` they start from the config.
 */
function rewrite(
  definition: BlockDefinition,
  proposed: Value,
  config: Value,
  choose: Choose,
  changed: boolean,
): unknown {
  if (!isObject(proposed) || !isObject(config)) return proposed;
  return mapObject(proposed, (value, name) => {
    const [attribute, given] = [definition.attributes?.[name], member(config, name)];
    const nested = definition.blocks?.[name] ?? (attribute && "nesting" in attribute ? attribute : undefined);
    if (attribute && (!nested || given === null || attribute.writeOnly)) return choose(attribute, value, given);
    if (!nested) return value;
    const inner = (one: Value, key: string | number): unknown =>
      rewrite(nested, one, member(given, key), choose, changed);
    if (!Array.isArray(value)) {
      return nested.nesting === "map" && isObject(value)
        ? mapObject(value, inner)
        : rewrite(nested, value, given, choose, changed);
    }
    if (nested.nesting === "list") return value.map(inner);
    return (changed ? (given as Value[]) : value).map((one) => rewrite(nested, one, one, choose, changed));
  });
}
