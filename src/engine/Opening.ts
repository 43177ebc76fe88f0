import type { Limits } from "../runtime/Limits.ts";
import { FEWEST_SEQUENCES, type Ending } from "../schedule/Ending.ts";
import { Search } from "../schedule/Search.ts";
import type { Turn } from "../schedule/Turn.ts";
import { obstacleOf } from "./obstacleOf.ts";
import type { RunResult } from "./RunResult.ts";

function hasError({ sightings }: RunResult): boolean {
  return sightings.some(({ severity }) => severity === "error");
}

/** A hang or a leak must not be met again before it can be avoided. */
function isDear({ leaked, slowStep, slowNode, sightings }: RunResult): boolean {
  return leaked || (slowStep ?? slowNode) !== undefined || sightings.some(({ slow }) => slow);
}

/**
 * The tries of a type until its first create. What they show is held back until every type has had its own. Only the
 * results decide when, so the pauses of a rota change nothing that a seed finds.
 */
export class Opening {
  readonly #turn: Turn;
  readonly #limits: Limits;
  readonly #search?: Search;
  #held: RunResult[] = [];
  /** It has not yet waited for the other types. */
  #isOpen = true;
  /** How many applies of the limit are kept for other types. */
  #reserve = 0;

  /** @param searches Without this there is no opening, and each run is handed on at once. */
  constructor(turn: Turn, limits: Limits, searches: boolean) {
    this.#turn = turn;
    this.#limits = limits;
    if (searches) this.#search = new Search();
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
    if (!search || search.isOver) return [run];
    search.observe(obstacleOf(run));
    this.#held.push(run);
    this.#turn.weight = search.weight;
    this.#turn.hasFault ||= hasError(run);
    if (search.isOver) return this.close();
    if (this.#isOpen && !search.isStalled && !isDear(run)) return [];
    await this.#wait();
    // A warning steers no try, so it can wait for the search to end.
    const due = this.#held.filter((one) => hasError(one) || isDear(one));
    this.#held = this.#held.filter((one) => !due.includes(one));
    return due;
  }

  /** Gives all that has been held back, once the other types have had their first turns. */
  async close(): Promise<RunResult[]> {
    if (this.#held.length > 0) await this.#wait();
    return this.#held.splice(0);
  }

  async #wait(): Promise<void> {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    await this.#turn.endFirst();
    this.#share();
  }

  #share(): void {
    const { applies } = this.#limits;
    this.#reserve = applies === Infinity ? 0 : applies - applies / this.#turn.turnsLeft;
  }
}
