import type { Path } from "../values/Path.ts";
import type { Configuration, Node, Places } from "./Configuration.ts";

const places = new WeakMap<Node, (field?: Path) => string | undefined>();

/** Notes where the nodes of a configuration were written, which is no part of their data. */
export function notePlaces(configuration: Configuration, placeIn: Places): void {
  for (const [address, node] of Object.entries(configuration)) places.set(node, (field) => placeIn(address, field));
}

/** The file and line of a node or, with its name, of a field of it. Undefined if no user wrote it. */
export function placeOf(node: Node, field?: Path): string | undefined {
  return places.get(node)?.(field);
}
