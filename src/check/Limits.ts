import { setTimeout as sleep } from "node:timers/promises";
import type { Calls, Method, RequestOf } from "../provider/Provider.ts";
import type { RunOptions } from "./CheckOptions.ts";

/** Thrown in place of a call once the run may make no more. */
export class Stopped extends Error {
  override name = "Stopped";
}

/** The run's bounds on calls. Teardown is paced like all else, but never refused. */
export class Limits {
  /** Why no further sequence may run, once that is so. */
  stopped?: "interrupted" | "applies";
  readonly #intervalMs: number;
  #applies: number;
  #nextSlot = 0;

  constructor({ maxApplies = Infinity, rate = Infinity }: RunOptions) {
    this.#applies = maxApplies;
    this.#intervalMs = 1000 / rate;
  }

  /** Throws `Stopped` unless the call may be made. A create also sets aside the apply that will delete it. */
  admit<M extends Method>(method: M, request: RequestOf<M>): void {
    if (this.stopped === "interrupted") throw new Stopped(this.stopped);
    const { prior, planned } = request as Calls["apply"][0];
    if (method !== "apply" || planned === null) return;
    const cost = prior === null ? 2 : 1;
    if (cost > this.#applies) throw new Stopped((this.stopped = "applies"));
    this.#applies -= cost;
  }

  /** A wait until the next call keeps to the rate, or nothing if there is no need. */
  pace(): Promise<void> | undefined {
    if (this.#intervalMs === 0) return undefined;
    const now = performance.now();
    const slot = Math.max(now, this.#nextSlot);
    this.#nextSlot = slot + this.#intervalMs;
    return slot > now ? sleep(slot - now) : undefined;
  }
}
