import type { Limits } from "../runtime/Limits.ts";
import { FEWEST_SEQUENCES, type Ending } from "../schedule/Ending.ts";
import { Search } from "../schedule/Search.ts";
import type { Turn } from "../schedule/Turn.ts";
import { obstacleOf } from "./obstacleOf.ts";
import type { RunResult } from "./RunResult.ts";

/**
 * The tries of a type until its first create. What they show is held back until every type has had its own. Only the
 * results decide when, so the pauses of a rota change nothing that a seed finds.
 */
export class Opening {
  readonly #turn: Turn;
  readonly #limits: Limits;
  readonly #search?: Search;
  #held?: RunResult[];
  /** How many applies of the limit are kept for other types. */
  #reserve = 0;

  /** @param searches Without this there is no opening, and each run is handed on at once. */
  constructor(turn: Turn, limits: Limits, searches: boolean) {
    this.#turn = turn;
    this.#limits = limits;
    if (searches) [this.#search, this.#held] = [new Search(), []];
    turn.weight = this.#search?.weight ?? 1;
    this.#share();
  }

  get isSearching(): boolean {
    return this.#search?.isOver === false;
  }

  get hasMade(): boolean {
    return this.#search?.isOver === true;
  }

  /** The number of a sequence, where those that follow a search count from 0 again. Later tries have none. */
  ordinalOf(index: number): number {
    const { failures = 0 } = this.#search ?? {};
    if (failures === 0) return index;
    return this.isSearching ? -1 : index - failures - 1;
  }

  /** Why the sequence at `index` should not start, if it should not. */
  ending(index: number): Ending | undefined {
    const verdict = this.#search?.verdict;
    if (verdict) return { reason: verdict, needs: 0 };
    const isSpent = this.#reserve > 0 && index >= FEWEST_SEQUENCES && this.#limits.applies <= this.#reserve;
    return isSpent ? { reason: "it had used its share of the limit on applies", needs: 1 } : undefined;
  }

  /** Takes each result in order, and gives those that are to be looked into now. */
  async take(run: RunResult): Promise<RunResult[]> {
    const search = this.#search;
    if (!search) return [run];
    if (!search.isOver) search.observe(obstacleOf(run));
    this.#turn.weight = search.weight;
    if (!this.#held) return [run];
    this.#held.push(run);
    this.#turn.hasFault ||= run.sightings.some(({ severity }) => severity === "error");
    // A hang or a leak is too dear to meet again before it can be avoided.
    const isDear = run.leaked || run.slowStep !== undefined || run.sightings.some(({ slow }) => slow);
    return search.isOver || search.isStalled || isDear ? this.close() : [];
  }

  /** Waits for the other types' first turns, and gives what has been held back. */
  async close(): Promise<RunResult[]> {
    const held = this.#held;
    this.#held = undefined;
    if (!held?.length) return [];
    await this.#turn.endFirst();
    this.#turn.hasFault = false;
    this.#share();
    return held;
  }

  #share(): void {
    const { applies } = this.#limits;
    this.#reserve = applies === Infinity ? 0 : applies - applies / this.#turn.turnsLeft;
  }
}
