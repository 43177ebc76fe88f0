import { escapeKey } from "../../values/escapeKey.ts";
import { memberType, type Type } from "../../values/Type.ts";
import { isUnknown, type Typed, type Value, type ValueObject } from "../../values/Value.ts";
import { ValueError } from "../../values/ValueError.ts";
import type { Access, Term } from "../syntax/Term.ts";
import type { Budget } from "./Budget.ts";
import { cast, castPresent } from "./cast.ts";
import { describe, elementsOf, isKeyed, isSequence, kindOf, typedText, typedTuple, typedUnknown } from "./typed.ts";

/** The element or attribute at a key. `missing` is the message if there is none. */
export function indexInto(source: Typed, key: Typed, missing = "an index names no element"): Typed {
  const { $type, $value } = source;
  const kind = kindOf(source);
  if ($value === null) throw new ValueError("null has no elements or attributes");
  if (key.$value !== null && ($type === "dynamic" || key.$type === "dynamic")) return typedUnknown();
  if (typeof $type === "string" || kind === "set") throw new ValueError(`${describe(source)} cannot be indexed`);
  const given = castPresent(key, isKeyed(source) ? "string" : "number", "an index").$value;
  if (isUnknown(given)) return typedUnknown(kind === "list" || kind === "map" ? ($type[1] as Type) : "dynamic");
  const at = typeof given === "string" ? escapeKey(given) : typeof given === "number" ? given : -1;
  const type = memberType($type, at);
  const found: Value | undefined = isUnknown($value) ? $value : ($value as ValueObject)[at];
  if (type === undefined || found === undefined) throw new ValueError(missing);
  return { $type: type, $value: found };
}

/** The value that some steps lead to. */
export function traverse(source: Typed, steps: Access[], valueOf: (term: Term) => Typed, budget: Budget): Typed {
  let current = source;
  for (const [index, step] of steps.entries()) {
    budget.spend(1);
    if (step.kind === "splat")
      return splat(current, (one) => traverse(one, steps.slice(index + 1), valueOf, budget), budget);
    if (step.kind === "index") current = indexInto(current, valueOf(step.key));
    else if (isKeyed(current) || current.$type === "dynamic")
      current = indexInto(current, typedText(step.name), `there is no attribute ${step.name}`);
    else throw new ValueError(`${describe(current)} has no attribute ${step.name}`);
  }
  return current;
}

function splat(source: Typed, each: (element: Typed) => Typed, budget: Budget): Typed {
  const { $type, $value } = source;
  if ($value === null && isSequence(source))
    throw new ValueError(`[*] cannot be applied to a ${kindOf(source)} that is null`);
  if ($value === null) return typedTuple([]);
  if (!isSequence(source)) {
    const only = each(source);
    return isUnknown($value) ? typedUnknown() : typedTuple([only]);
  }
  if ($type[0] === "tuple" && isUnknown($value))
    return typedUnknown(typedTuple(($type[1] as Type[]).map((one) => each(typedUnknown(one)))).$type);
  const listType = (): Type => ["list", each(typedUnknown($type[1] as Type)).$type];
  if (isUnknown($value)) return typedUnknown(listType());
  const results = elementsOf(source).map(each);
  budget.spend(results.length);
  if ($type[0] === "tuple") return typedTuple(results);
  return results.length === 0
    ? { $type: listType(), $value: [] }
    : cast(budget.visit(typedTuple(results)), ["list", "dynamic"]);
}
