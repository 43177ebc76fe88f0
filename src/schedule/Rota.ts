import { Budget } from "./Budget.ts";
import { Turn } from "./Turn.ts";

/** Each pass over the types hands out this part of the time that is left, so that the last ones lose nothing. */
const PASS = 0.5;
/** No turn is shorter than this part of the budget, divided by the number of types. */
const SHORTEST = 0.05;
/** A run may hold up the others for this part of the budget, even where its share is less. */
const PATIENCE = 0.05;
const MIN_PATIENCE_MS = 500;
/** It may also take this many times as long as the slowest one that got through. */
const SLACK = 1.5;

export interface RotaOptions {
  budget: Budget;
  /** How many types are at work at once, not counting those that only wait for a call. */
  atOnce: number;
  /** Without rounds each type has one turn, and is over when that is. */
  rounds: boolean;
  /** The workers that the types share. */
  workers: { readonly hasRoom: boolean; readonly isWanted: boolean };
}

/**
 * Says which type works when. Every type has its first turn before any has a second. After that, with no budget, each
 * runs to its end; with one, the next turn goes to the type that has had the least time for what it needs.
 */
export class Rota {
  readonly options: RotaOptions;
  /** Those that have not ended, in the order of their types. */
  readonly #turns = new Set<Turn>();
  #joined = 0;
  #cutsInRow = 0;
  #slowest = 0;

  constructor(options: RotaOptions) {
    this.options = options;
  }

  /** The turn of a loop that has no limit and no other beside it. */
  static alone(): Turn {
    const workers = { hasRoom: false, isWanted: false };
    return new Rota({ budget: new Budget(), atOnce: 1, rounds: false, workers }).join();
  }

  /** Every type must join before any asks for its turn. */
  join(): Turn {
    const turn = new Turn(this);
    this.#turns.add(turn);
    this.#joined++;
    return turn;
  }

  leave(turn: Turn): void {
    this.#turns.delete(turn);
    this.dispatch();
  }

  /** How many turns, one after the other, the types of a turn's round still need. */
  turnsLeft({ isFirst }: Turn): number {
    const own = [...this.#turns].filter((other) => other.isFirst || !isFirst);
    return Math.max(1, Math.ceil(own.length / this.options.atOnce));
  }

  /** Gives a turn to those that are next, as far as there is room. */
  dispatch(): void {
    for (;;) {
      const turns = [...this.#turns];
      const working = turns.filter((turn) => turn.isWorking);
      const asking = turns.filter((turn) => turn.isAsking && !turn.isAside);
      const next = turns.some((turn) => turn.isFirst && !turn.isAside)
        ? asking.find((turn) => turn.isFirst)
        : this.#neediest(asking);
      if (!next || working.filter((turn) => turn !== next).length >= this.options.atOnce) return;
      next.grant(this.#lengthOf(next, turns));
    }
  }

  /** True if another type could work while this one waits for a call. */
  canOverlap(turn: Turn): boolean {
    return this.options.workers.hasRoom && [...this.#turns].some((other) => other !== turn && other.isAsking);
  }

  /** How long any run that starts now may take. Where every type is slow, it is better to finish some than to end all. */
  get patience(): number {
    const least = Math.max(MIN_PATIENCE_MS, PATIENCE * this.options.budget.ms);
    return Math.max(least * 2 ** this.#cutsInRow, SLACK * this.#slowest);
  }

  /** Takes the time of each run that is over. */
  note(ms: number, wasEnded: boolean): void {
    this.#cutsInRow = wasEnded ? this.#cutsInRow + 1 : 0;
    if (!wasEnded) this.#slowest = Math.max(this.#slowest, ms);
  }

  /** True if a run that has taken `ms` has had its type's share, and keeps other types from their turns. */
  holdsUp(turn: Turn, ms: number): boolean {
    const { budget, workers, atOnce } = this.options;
    const others = [...this.#turns].filter((other) => other !== turn);
    const isInTheWay = turn.isAside ? workers.isWanted && others.length > 0 : others.some(({ isAsking }) => isAsking);
    return isInTheWay && ms >= (budget.left + ms) / Math.max(2, Math.ceil(this.#turns.size / atOnce));
  }

  #neediest(asking: Turn[]): Turn | undefined {
    if (!this.options.budget.isLimited) return asking[0];
    const had = (turn: Turn): number => (turn.hasFault ? -1 : turn.usedMs / turn.weight);
    return asking.reduce<Turn | undefined>((best, turn) => (best && had(best) <= had(turn) ? best : turn), undefined);
  }

  #lengthOf(turn: Turn, turns: Turn[]): number {
    const { budget, atOnce } = this.options;
    if (turn.isFirst) return budget.left / this.turnsLeft(turn);
    const weights = turns.reduce((sum, { weight }) => sum + weight, 0);
    const share = Math.min(1, (atOnce * turn.weight) / weights);
    return Math.max(PASS * share * budget.left, (SHORTEST * budget.ms) / this.#joined);
  }
}
