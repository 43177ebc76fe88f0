import { UNIQUE } from "../config/unique.ts";
import { collect, mapKey, ordinaryCollection, ordinaryValue, sizeRange } from "../constraints/ordinaryValue.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { escapeKey } from "../values/escapeKey.ts";
import type { Input } from "../values/Input.ts";
import { edgeLeaves } from "./edgeLeaves.ts";

const KEY_EDGES = ["A", "a.b", "", "é 😀", "%", "__proto__", "0"];

function keyEdges(part: SchemaPart, element: Input): Input[] {
  const prefix = mapKey(part, 0).includes(UNIQUE) ? UNIQUE : "";
  return part.facts.options ? [] : KEY_EDGES.map((key) => ({ [escapeKey(prefix + key)]: element }));
}

function collectionEdges(part: SchemaPart): (Input | undefined)[] {
  const [least, most] = sizeRange(part);
  const [first, second] = [ordinaryValue(part.element), ordinaryValue(part.element, 1)];
  const empty = least === 0 && !part.traits.block ? [collect(part, [])] : [];
  if (first === undefined || second === undefined) return empty;
  const nulls = part.traits.block || part.chain[0]?.parent?.facts.refused.has(null) ? [] : [[null], [first, null]];
  const orders = part.kind === "set" ? [] : [second, first].map((one) => [one, first]);
  const [firstEdge, ...otherEdges] = edgeValues(part.element).map((edge) => [edge]);
  const lists = [...(firstEdge ? [firstEdge] : []), ...nulls, [first, second], ...orders, ...otherEdges];
  return [
    ...empty,
    ...lists.filter(({ length }) => length >= least && length <= most).map((list) => collect(part, list)),
    ...(part.kind === "map" && least <= 1 ? keyEdges(part, first) : []),
    most > 2 ? ordinaryCollection(part, Math.max(least, Math.min(most, part.element.isLeaf ? 12 : 3))) : undefined,
  ];
}

/** The values of a part at which bugs are likeliest, best first. The fields of objects have their own. */
export function edgeValues(part: SchemaPart): Input[] {
  if (part.isPinned) return [];
  if (part.isLeaf) return edgeLeaves(part);
  let edges: (Input | undefined)[] = [];
  if (part.isCollection) edges = collectionEdges(part);
  else if (part.kind === "object") edges = part.members.some(isRequired) || !part.isField ? [] : [{}];
  else {
    const ordinary = ordinaryValue(part) as Input[] | undefined;
    const edgesOf = (one: SchemaPart): Input[] => edgeValues(one).slice(0, 3);
    edges = part.members.flatMap((one, index) => edgesOf(one).map((edge) => ordinary?.with(index, edge)));
  }
  return edges.filter((edge): edge is Input => edge !== undefined && !part.facts.refused.has(edge));
}
