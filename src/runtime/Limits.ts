import { setTimeout as sleep } from "node:timers/promises";
import type { Call, Interceptor, WorldChange } from "../provider/Call.ts";
import type { RunOptions } from "./RunOptions.ts";

/** Thrown in place of a call once the run may make no more. */
export class Stopped extends Error {
  override name = "Stopped";
}

/** Is asked before each call of a run, and again and again while that has not answered. True if it holds up others. */
export type Overseer = (call: Call, waitedMs: number) => boolean;

/** The run's bounds on calls. Teardown is paced like all else, but never refused. */
export class Limits {
  /** While a time budget holds: when every call is ended, and how long a change then gets to say what it made. */
  budget?: { end: number; graceMs: number };
  /** Since when, by `performance.now`, time has been spent that no budget has accounted for. */
  unbudgetedSince = performance.now();
  readonly #interruption = new AbortController();
  #stopped?: "interrupted" | "applies";
  readonly #intervalMs: number;
  #applies: number;
  #nextTurn = 0;

  constructor({ maxApplies = Infinity, rate = Infinity }: RunOptions) {
    this.#applies = maxApplies;
    this.#intervalMs = 1000 / rate;
  }

  /** Why no further sequence may run, once that is so. */
  get stopped(): "interrupted" | "applies" | "time" | undefined {
    return this.#stopped ?? (this.isOvertime ? "time" : undefined);
  }

  set stopped(reason: "interrupted" | "applies") {
    this.#stopped = reason;
    if (reason === "interrupted") this.#interruption.abort();
  }

  get isOvertime(): boolean {
    return this.budget !== undefined && performance.now() >= this.budget.end;
  }

  /** How many applies are left. */
  get applies(): number {
    return this.#applies;
  }

  /** Aborts when the run is interrupted. */
  get signal(): AbortSignal {
    return this.#interruption.signal;
  }

  /** Throws `Stopped` unless the call may be made. A create also sets aside the apply that will delete it. */
  admit(change?: WorldChange): void {
    if (this.stopped === "interrupted") throw new Stopped(this.stopped);
    if (this.isOvertime) throw new Stopped("time");
    const cost = change === "create" ? 2 : change === "update" ? 1 : 0;
    if (cost > this.#applies) throw new Stopped((this.stopped = "applies"));
    this.#applies -= cost;
  }

  /** Keeps calls to the rate, and refuses those past a limit unless they are `exempt`. */
  interceptor(exempt: () => boolean): Interceptor {
    return async (call, next) => {
      const isExempt = exempt();
      if (!isExempt) this.admit(call.change);
      if (this.#intervalMs > 0) await this.#pace(isExempt);
      return next(call);
    };
  }

  /** Waits. Unless that is `exempt`, it throws `Stopped` if the time budget ends first. */
  async pause(ms: number, exempt: boolean): Promise<void> {
    const left = exempt ? Infinity : (this.budget?.end ?? Infinity) - performance.now();
    await sleep(Math.max(0, Math.min(ms, Math.ceil(left))));
    if (ms > left) throw new Stopped("time");
  }

  async #pace(exempt: boolean): Promise<void> {
    const now = performance.now();
    const turn = Math.max(now, this.#nextTurn);
    this.#nextTurn = turn + this.#intervalMs;
    if (turn > now) await this.pause(turn - now, exempt);
  }
}
