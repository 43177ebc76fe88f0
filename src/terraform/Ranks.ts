import { dependencyOrder } from "../config/dependencyOrder.ts";
import type { GraphNode } from "../config/Graph.ts";

/** Orders nodes by what each depended on when it was last applied, which after a failure may be of several applies. */
export class Ranks {
  readonly #nodes = new Map<string, GraphNode>();
  readonly #ranks = new Map<string, number>();
  readonly #least: number;
  #isStale = false;

  /** @param least The rank of a node that depends on no other. */
  constructor(least: number) {
    this.#least = least;
  }

  /** Notes that a node is being applied, and gives its rank. */
  applied(node: GraphNode): number {
    if (this.#nodes.get(node.address) !== node) this.#rank(node);
    return this.#ranks.get(node.address) as number;
  }

  /** Higher than that of all that the node depends on. */
  of(address: string): number {
    if (this.#isStale) for (const node of dependencyOrder([...this.#nodes.values()], () => {})) this.#rank(node);
    this.#isStale = false;
    return this.#ranks.get(address) ?? this.#least;
  }

  #rank(node: GraphNode): void {
    const rank = node.dependencies.reduce(
      (most, other) => Math.max(most, (this.#ranks.get(other) ?? -1) + 1),
      this.#least,
    );
    this.#isStale ||= rank !== (this.#ranks.get(node.address) ?? rank);
    this.#nodes.set(node.address, node);
    this.#ranks.set(node.address, rank);
  }
}
