/**
 * The order in which a walk visits nodes and instances. A real walk's goes as declared, and notes what it left out
 * after an error. Its mirror visits all the rest in another legal order, so the sides can be compared even then.
 */
export class Itinerary {
  readonly #original?: Itinerary;
  readonly #skipped = new Set<string>();
  #pass = 0;

  /** @param original The real walk's, for its mirror. */
  constructor(original?: Itinerary) {
    this.#original = original;
  }

  /** Starts a pass, in which each address is visited once. */
  begin(): void {
    this.#pass++;
  }

  /** The stops, of which one with a lower `depth` may have to come first. A real walk's end once it is `halted`. */
  *visit<T extends { address: string }>(
    stops: readonly T[],
    depth: (stop: T) => number,
    halted: () => boolean,
  ): Iterable<T> {
    const original = this.#original;
    for (const stop of original ? stops.toReversed().sort((a, b) => depth(a) - depth(b)) : stops) {
      if (!original && halted()) this.#skipped.add(`${this.#pass} ${stop.address}`);
      else if (!original || !original.#skipped.has(`${this.#pass} ${stop.address}`)) yield stop;
    }
  }
}
