import { typeAt } from "../values/typeAt.ts";
import { toConcrete } from "../values/concrete.ts";
import type { Input } from "../values/Input.ts";
import { formatPath, stepKey, valueAt } from "../values/Path.ts";
import { primitiveText } from "../values/primitiveText.ts";
import type { Type } from "../values/Type.ts";
import { hasUnknown, isUnknown, member, members, type Typed, type Value } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import { mapExpressions, type Expression } from "./Expression.ts";
import { parseLink, type Link } from "./Link.ts";
import { isSelector } from "./parseAddress.ts";
import { expandUnique } from "./unique.ts";
import { unknown } from "../values/Value.ts";

/** The most characters of a value that a configuration puts together itself, since each step can double it. */
export const MAX_VALUE_LENGTH = 2 ** 24;

/** What the expressions of one instance can see. Values may hold unknowns, and must not be changed. */
export interface Bindings {
  /** What `{{unique}}` stands for. */
  prefix: string;
  variable(name: string): string;
  /**
   * A node's object, or with a `count` the list of them and with a `forEach` the map. An output or the like is an
   * object with the attribute `value`. A node that has not been planned is an unknown of the type `dynamic`.
   */
  node(address: string): Typed;
  /** `count.index`. */
  index?: number;
  each?: { key: string; value: Value };
  self?: Typed;
}

function concatenate(parts: Value[]): Value {
  if (hasUnknown(parts)) return unknown();
  const texts = parts.map(primitiveText);
  if (texts.includes(undefined)) throw new ValueError("$concat takes strings, numbers and bools, none of them null");
  if (texts.reduce((sum, text) => sum + (text as string).length, 0) > MAX_VALUE_LENGTH)
    throw new ValueError(`$concat may make at most ${MAX_VALUE_LENGTH} characters`);
  return texts.join("");
}

/** A `$ref` is more lenient than HCL: the only instance of a node may be named with `[0]` or without. */
function follow({ target, instance = 0, path }: Link, { node, self, index = 0 }: Bindings): Value {
  if (target === "count.index") return index;
  const { $type, $value } = target === "self" && self ? self : node(target);
  if (isUnknown($value)) return $value;
  const objects = $type[0] === "object" ? [$value] : $value;
  const pick = (object: Value): Value => {
    const value = object === null ? undefined : valueAt(object, path);
    if (value === undefined)
      throw new ValueError(
        object === null ? `${target} does not exist` : `${target} has nothing at ${formatPath(path)}`,
      );
    const type = typeAt($type[0] === "object" ? $type : ($type[1] as Type), path);
    return typeof value === "object" && value && type && typeof type !== "string" ? toConcrete(type, value) : value;
  };
  if (!isSelector(instance)) return pick(member(objects, stepKey(instance)));
  return instance.select === "*" ? members(objects).map(pick) : pick(member(objects, index));
}

/**
 * An input with the placeholder expanded and its expressions worked out. What is not known yet is `{ $unknown: {} }`.
 * Throws `ValueError`, with the expression's place, if one fails.
 */
export function evaluate(input: Input, bindings: Bindings): Input {
  const replace = ({ kind, argument, path }: Expression): Input => {
    try {
      if (kind === "$variable") return bindings.variable(argument as string);
      if (kind === "$concat") return concatenate(mapExpressions(argument, replace, path) as Value[]) as Input;
      if (kind === "$ref") return follow(parseLink(argument as string), bindings) as Input;
      throw new ValueError(`${kind} has no meaning here`);
    } catch (error) {
      throw error instanceof ValueError ? new ValueError(error.problem, path) : error;
    }
  };
  return mapExpressions(expandUnique(input, bindings.prefix), replace);
}
