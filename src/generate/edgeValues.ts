import { UNIQUE } from "../config/unique.ts";
import { escapeKey } from "../values/escapeKey.ts";
import type { Input } from "../values/Input.ts";
import { edgeLeaves } from "./leafValues.ts";
import { isRequired } from "./safety.ts";
import type { Slot } from "./Slot.ts";
import { collect, mapKey, sizeRange, tameCollection, tameValue } from "./tameValue.ts";

const KEY_EDGES = ["A", "a.b", "", "é 😀", "%", "__proto__", "0"];

function keyEdges(slot: Slot, element: Input): Input[] {
  const prefix = mapKey(slot, 0).includes(UNIQUE) ? UNIQUE : "";
  return slot.facts.options ? [] : KEY_EDGES.map((key) => ({ [escapeKey(prefix + key)]: element }));
}

function collectionEdges(slot: Slot): (Input | undefined)[] {
  const [least, most] = sizeRange(slot);
  const [first, second] = [tameValue(slot.element), tameValue(slot.element, 1)];
  const empty = least === 0 && !slot.traits.block ? [collect(slot, [])] : [];
  if (first === undefined || second === undefined) return empty;
  const nulls = slot.traits.block ? [] : [[null], [first, null]];
  const orders =
    slot.kind === "set"
      ? []
      : [
          [second, first],
          [first, first],
        ];
  const [firstEdge, ...otherEdges] = edgeValues(slot.element).map((edge) => [edge]);
  const lists = [...(firstEdge ? [firstEdge] : []), ...nulls, [first, second], ...orders, ...otherEdges];
  return [
    ...empty,
    ...lists.filter(({ length }) => length >= least && length <= most).map((list) => collect(slot, list)),
    ...(slot.kind === "map" && least <= 1 ? keyEdges(slot, first) : []),
    most > 2 ? tameCollection(slot, Math.max(least, Math.min(most, slot.element.isLeaf ? 12 : 3))) : undefined,
  ];
}

/** The values of a slot at which bugs are likeliest, best first. The fields of objects have their own. */
export function edgeValues(slot: Slot): Input[] {
  if (slot.isPinned) return [];
  if (slot.isLeaf) return edgeLeaves(slot);
  let edges: (Input | undefined)[] = [];
  if (slot.isCollection) edges = collectionEdges(slot);
  else if (slot.kind === "object") edges = slot.members.some(isRequired) || !slot.isField ? [] : [{}];
  else {
    const tame = tameValue(slot) as Input[] | undefined;
    edges = slot.members.flatMap((one, index) =>
      edgeValues(one)
        .slice(0, 3)
        .map((edge) => tame?.with(index, edge)),
    );
  }
  return edges.filter((edge): edge is Input => edge !== undefined && !slot.facts.refused.has(edge));
}
