import type { Call } from "../provider/Call.ts";
import type { Overseer } from "../runtime/Limits.ts";
import type { Rota } from "./Rota.ts";

/** A call that has not answered after this long is waiting, and another type may work meanwhile. */
const WAITING_MS = 1000;

/** One type's place in a rota. It does its work through `take` and `work`, and so stands still between its turns. */
export class Turn {
  /** It is still in the first round. */
  isFirst = true;
  /** It only waits for a call, and has let another type have its place. */
  isAside = false;
  /** It has seen an error that it has not looked into yet, and so goes first. */
  hasFault = false;
  /** How much time it gets, beside a type that has 1. */
  weight = 1;
  readonly #rota: Rota;
  readonly #asking: (() => void)[] = [];
  #isGranted = false;
  #running = 0;
  #used = 0;
  #since?: number;
  /** The time that it will have used when its turn is over. */
  #allowed?: number;
  #quickest?: number;
  /** How many of its runs have been ended. Each doubles the wait for the next. */
  #cuts = 0;

  constructor(rota: Rota) {
    this.#rota = rota;
  }

  get isAsking(): boolean {
    return this.#asking.length > 0;
  }

  get isWorking(): boolean {
    return (this.#isGranted || this.#running > 0) && !this.isAside;
  }

  get usedMs(): number {
    return this.#used + (this.#since === undefined ? 0 : performance.now() - this.#since);
  }

  /** About how much more time it will get. */
  get shareMs(): number {
    return this.#rota.options.budget.left / this.turnsLeft;
  }

  get turnsLeft(): number {
    return this.#rota.turnsLeft(this);
  }

  get isTimed(): boolean {
    return this.#rota.options.budget.isLimited;
  }

  /** True once no new work is to start: its time is over, or too short for the quickest of its runs so far. */
  get isLate(): boolean {
    const { budget, rounds } = this.#rota.options;
    if (budget.left === 0 || performance.now() + (this.#quickest ?? 0) > budget.end) return true;
    return !rounds && this.#quickest !== undefined && this.#isOver;
  }

  /** True once no call may be made. */
  get isSpent(): boolean {
    return performance.now() >= this.#rota.options.budget.end;
  }

  get #isOver(): boolean {
    return this.usedMs >= (this.#allowed ?? Infinity);
  }

  /** Settles once it is this type's turn, which is at once while that lasts. */
  async take(onPause?: () => Promise<void>): Promise<void> {
    const { budget, rounds } = this.#rota.options;
    const isOver = rounds && this.#isOver && budget.left > 0;
    if (this.#isGranted && !isOver) return;
    if (isOver) this.isFirst = false;
    if (this.#running === 0) await onPause?.();
    await new Promise<void>((resume) => {
      this.#asking.push(resume);
      this.#pause();
    });
  }

  /** Lets the other types have their first turns. */
  async endFirst(): Promise<void> {
    if (!this.isFirst || !this.#rota.options.rounds) return;
    this.#allowed = 0;
    [this.isFirst, this.#isGranted] = [false, false];
    await this.take();
  }

  /** For the rota. A first turn that was put aside goes on for as long as it had. */
  grant(ms: number): void {
    if (!this.isFirst || this.#allowed === undefined) this.#allowed = this.usedMs + ms;
    this.#isGranted = true;
    this.#since ??= performance.now();
    for (const resume of this.#asking.splice(0)) resume();
  }

  /** Makes one run, within a turn that has been taken. With a budget, its overseer ends it if it holds up others. */
  async work<T>(run: (overseer?: Overseer) => Promise<T>): Promise<{ result: T; endedAt?: Call }> {
    const [rota, asked, patience] = [this.#rota, performance.now(), this.#rota.patience * 2 ** this.#cuts];
    let [began, endedAt]: [number | undefined, Call | undefined] = [undefined, undefined];
    const deleting = new Map<Call, number>();
    // A delete would have to be waited for anyway.
    const taken = (): number =>
      [...deleting.values()].reduce((rest, ms) => rest - ms, performance.now() - (began ?? asked));
    const holdsUp = (ms: number): boolean => ms >= patience && rota.holdsUp(this, ms);
    const overseer: Overseer = (call, waitedMs) => {
      // To wait for another type's worker uses none of its own time.
      if (began === undefined && this.#running === 1) this.#used -= performance.now() - asked;
      began ??= performance.now();
      if (waitedMs >= WAITING_MS) this.#stepAside();
      if (call.change === "delete") return (deleting.set(call, waitedMs), holdsUp(waitedMs));
      if (!endedAt && holdsUp(taken())) endedAt = call;
      return endedAt !== undefined;
    };
    const result = await this.#during(() => run(this.isTimed ? overseer : undefined));
    const ms = performance.now() - (began ?? asked);
    rota.note(taken(), endedAt !== undefined);
    if (!endedAt) this.#quickest = Math.min(this.#quickest ?? Infinity, ms);
    // One slow config must not cost a type its chance of another.
    else if (this.#cuts++ === 0) this.#used -= ms;
    return { result, endedAt };
  }

  /** Waits for something that cannot be ended. */
  async waitFor(done: Promise<void>): Promise<void> {
    const timer = setInterval(() => this.#stepAside(), WAITING_MS);
    await this.#during(() => done).finally(() => clearInterval(timer));
  }

  #stepAside(): void {
    if (this.isAside || !this.#rota.canOverlap(this)) return;
    this.isAside = true;
    this.#pause();
  }

  async #during<T>(job: () => Promise<T>): Promise<T> {
    this.#running++;
    try {
      return await job();
    } finally {
      if (--this.#running === 0) this.isAside = false;
      if (!this.#isGranted) this.#pause();
    }
  }

  /** Call this once the type has ended. */
  leave(): void {
    this.#rota.leave(this);
  }

  #pause(): void {
    this.#isGranted = false;
    if (this.#running === 0) [this.#used, this.#since] = [this.usedMs, undefined];
    this.#rota.dispatch();
  }
}
