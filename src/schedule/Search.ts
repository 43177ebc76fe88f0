/** After this many tries in a row with no new answer, the other types go first. */
const STALLED = 4;
/** After this many, the type ends. */
const HOPELESS = 12;
/** A type's time beside that of one which works, while its search gets somewhere and while it does not. */
const WEIGHTS = { learning: 4, stalled: 2 };

/** Follows the tries of a type until its first create, and says whether they still get anywhere. */
export class Search {
  /** How many tries have failed. */
  failures = 0;
  isOver = false;
  readonly #answers = new Set<string>();
  #repeats = 0;

  /** Takes the answer that a try has earned, or none if it has made its object. */
  observe(answer: string | undefined): void {
    this.isOver ||= answer === undefined;
    if (this.isOver) return;
    this.failures++;
    this.#repeats = this.#answers.has(answer!) ? this.#repeats + 1 : 0;
    this.#answers.add(answer!);
  }

  get isStalled(): boolean {
    return !this.isOver && this.#repeats >= STALLED;
  }

  /** Why the type should end, if it should. */
  get verdict(): string | undefined {
    if (this.isOver || this.#repeats < HOPELESS) return undefined;
    return `${HOPELESS} tries in a row got no answer that an earlier one had not`;
  }

  get weight(): number {
    return this.isOver ? 1 : this.isStalled ? WEIGHTS.stalled : WEIGHTS.learning;
  }
}
