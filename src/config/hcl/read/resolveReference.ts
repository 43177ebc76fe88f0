import { indexInto } from "../../../hcl/evaluation/traverse.ts";
import { inferType, typedObject, typedText, typedTuple, typedUnknown } from "../../../hcl/evaluation/typed.ts";
import { addressOf } from "../../../hcl/syntax/addressOf.ts";
import type { Access, ReferenceTerm, Term } from "../../../hcl/syntax/Term.ts";
import { toConcrete } from "../../../values/concrete.ts";
import { mapObject } from "../../../values/mapObject.ts";
import type { Type } from "../../../values/Type.ts";
import { isUnknown, type Typed, type Value, type ValueObject } from "../../../values/Value.ts";
import { ValueError } from "../../../values/ValueError.ts";
import type { Bindings } from "../../Bindings.ts";
import { nameOf } from "../../NodeName.ts";

/** As in core, all the instances of a node are a tuple or an object. */
function wholeNode({ $type, $value }: Typed): Typed {
  if ($type[0] !== "list" && $type[0] !== "map") return toConcrete($type, $value);
  if (isUnknown($value)) return typedUnknown();
  const instance = (object: Value): Typed => toConcrete($type[1] as Type, object);
  return Array.isArray($value)
    ? typedTuple($value.map(instance))
    : typedObject(mapObject($value as ValueObject, instance));
}

/** The value that a reference starts from at run time, and the steps that are left. */
export function resolveReference(
  reference: ReferenceTerm,
  bindings: Bindings,
  valueOf: (key: Term) => Typed,
): [Typed, Access[]] {
  const found = addressOf(reference);
  if (!found) throw new ValueError(`nothing declares ${reference.name}`);
  const [address, rest] = found;
  const { index = 0, each, self } = bindings;
  if (reference.name === "var") return [typedText(bindings.variable(nameOf(address).name)), rest];
  if (address === "count.index") return [{ $type: "number", $value: index }, rest];
  if (address === "each.key") return [each ? typedText(each.key) : typedUnknown("string"), rest];
  if (address === "each.value") return [each ? inferType(each.value) : typedUnknown(), rest];
  const node = address === "self" && self ? self : bindings.node(address);
  if (nameOf(address).kind === "value") return [indexInto(wholeNode(node), typedText("value")), rest];
  const [first] = rest;
  // One instance of many is taken without a pass over the others.
  if (first?.kind !== "index" || node.$type[0] === "object") return [wholeNode(node), rest];
  const { $type, $value } = indexInto(node, valueOf(first.key), `${address} has no such instance`);
  return [toConcrete($type, $value), rest.slice(1)];
}
