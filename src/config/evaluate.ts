import { BLOCK_STEPS, Budget, MAX_VALUE_LENGTH } from "../hcl/evaluation/Budget.ts";
import { evaluateTerm, type Iterators, type Surroundings } from "../hcl/evaluation/evaluateTerm.ts";
import { iterate } from "../hcl/evaluation/iterate.ts";
import { inferType, typedObject, typedToInput, typedUnknown } from "../hcl/evaluation/typed.ts";
import { parseTerm } from "../hcl/syntax/parseTerm.ts";
import { toConcrete } from "../values/concrete.ts";
import { markerOf, type Input, type InputObject } from "../values/Input.ts";
import { formatPath, stepKey, valueAt, type Path } from "../values/Path.ts";
import { primitiveText } from "../values/primitiveText.ts";
import type { Type } from "../values/Type.ts";
import { typeAt } from "../values/typeAt.ts";
import { hasUnknown, isUnknown, member, members, unknown, type Value } from "../values/Value.ts";
import { ValueError } from "../values/ValueError.ts";
import type { Bindings } from "./Bindings.ts";
import { expressionOf, type DynamicBlock, type Expression } from "./Expression.ts";
import { resolveReference } from "./hcl/read/resolveReference.ts";
import { parseLink, type Link } from "./Link.ts";
import { isSelector } from "./parseAddress.ts";
import { UNIQUE } from "./unique.ts";

export type { Bindings };
export { MAX_VALUE_LENGTH };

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
    if (typeof value !== "object" || value === null) return value;
    const declared = $type[0] === "object" ? $type : ($type[1] as Type);
    // Inside a dynamic value, only that value knows the type.
    const known = typeAt(declared, path) === "dynamic" ? toConcrete(declared, object).$type : declared;
    const type = typeAt(known, path);
    return type && typeof type !== "string" ? toConcrete(type, value) : value;
  };
  if (!isSelector(instance)) return pick(member(objects, stepKey(instance)));
  return instance.select === "*" ? members(objects).map(pick) : pick(member(objects, index));
}

function isDynamicBlock(input: Input): input is { $dynamic: DynamicBlock } {
  return typeof input === "object" && input !== null && "$dynamic" in input;
}

function placed<T>(path: Path, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof ValueError ? new ValueError(error.problem, path) : error;
  }
}

/**
 * An input with the placeholder expanded and its expressions worked out. What is not known yet is `{ $unknown: … }`.
 * Throws `ValueError`, with the expression's place, if one fails.
 */
export function evaluate(input: Input, bindings: Bindings): Input {
  const expand = (text: string): string => text.replaceAll(UNIQUE, bindings.prefix);
  const budget = new Budget();
  const surroundings: Surroundings = {
    budget,
    expand,
    resolve: (reference, valueOf) => resolveReference(reference, bindings, valueOf),
  };

  const workOut = ({ kind, argument, path }: Expression, iterators: Iterators): Input => {
    // The text keeps its placeholder, so that all sequences share one parse.
    if (kind === "$hcl")
      return typedToInput(budget.visit(evaluateTerm(parseTerm(argument as string), surroundings, iterators)));
    const given = visit(argument, iterators, path);
    if (kind === "$variable") return bindings.variable(given as string);
    if (kind === "$concat") return concatenate(given as Value[]) as Input;
    if (kind === "$ref") return follow(parseLink(given as string), bindings) as Input;
    throw new ValueError(`${kind} has no meaning here`);
  };

  const visitList = (elements: Input[], iterators: Iterators, path: Path): Input => {
    let isKnown = true;
    const made = elements.flatMap((element, index): Input[] => {
      if (!isDynamicBlock(element)) return [visit(element, iterators, [...path, index])];
      const { forEach, iterator, content } = element.$dynamic;
      const at = [...path, index, "$dynamic"];
      const collection = visit(forEach, iterators, [...at, "forEach"]);
      const pairs = placed([...at, "forEach"], () => iterate(inferType(collection)));
      isKnown &&= pairs !== undefined;
      // While the blocks are unknown, one stands for them, to show which attributes they will have.
      return (pairs ?? [[typedUnknown(), typedUnknown()]]).map(([key, value]) => {
        placed(at, () => budget.spend(BLOCK_STEPS));
        return visit(content, new Map(iterators).set(iterator, typedObject({ key, value })), [...at, "content"]);
      });
    });
    return isKnown ? made : { $unknown: made };
  };

  const visit = (part: Input, iterators: Iterators, path: Path): Input => {
    if (iterators.size > 0) placed(path, () => budget.spend(1));
    if (typeof part === "string") return expand(part);
    if (typeof part !== "object" || part === null || markerOf(part) === "$number") return part;
    if (Array.isArray(part)) return visitList(part, iterators, path);
    const expression = expressionOf(part as InputObject, path);
    if (expression) return placed(path, () => workOut(expression, iterators));
    const object: InputObject = {};
    for (const [key, one] of Object.entries(part)) object[expand(key)] = visit(one, iterators, [...path, key]);
    return object;
  };

  return visit(input, new Map(), []);
}
