import { dependencyOrder } from "../config/dependencyOrder.ts";
import type { Graph, Node } from "./Graph.ts";

/**
 * The order in which a walk visits instances. A real walk's goes as declared, and notes how far each pass got. Its
 * `mirror` visits just those, in another legal order, so that the sides can be compared even after a failure.
 */
export class Itinerary {
  readonly #passes: Set<string>[] = [];
  #original?: Itinerary;

  mirror(): Itinerary {
    const mirror = new Itinerary();
    mirror.#original = this;
    return mirror;
  }

  /** One pass: dependencies first or, `backwards`, last. A real walk's ends early once `halted` says so. */
  *pass<T extends { address: string }>(
    graph: Graph,
    stopsAt: (node: Node) => T[],
    { backwards, halted }: { backwards: boolean; halted: () => boolean },
  ): Iterable<T> {
    const original = this.#original && (this.#original.#passes[this.#passes.length] ?? new Set());
    const visited = new Set<string>();
    this.#passes.push(visited);
    const stops = original
      ? dependencyOrder(graph, { mirrored: true }).flatMap((node) => stopsAt(node).toReversed())
      : graph.flatMap(stopsAt);
    for (const stop of backwards ? stops.reverse() : stops) {
      if (!original && halted()) return;
      if (original && !original.has(stop.address)) continue;
      visited.add(stop.address);
      yield stop;
    }
  }
}
