import { Scratch } from "../provider/Scratch.ts";
import type { Check } from "./Check.ts";
import { Seat, type Tally } from "./Seat.ts";

/** The directory and the processes of one sequence at a time. No process starts before its first call. */
export class Lane {
  readonly real: Seat;
  /** The live twin or the candidate, which shares the real side's directory. */
  readonly shadow?: Seat;
  readonly scratch: Scratch;
  readonly #isGuest: boolean;

  /** @param host A lane whose directory and processes this one shares. See `Crowd`. */
  constructor({ harness, real, candidate, twin, options }: Omit<Check, "lanes">, host?: Lane) {
    const configured = !options.validateOnly;
    const shadow = twin === "live" ? real : candidate;
    this.scratch = host?.scratch ?? new Scratch();
    this.real = new Seat(harness, real, host?.real ?? this.scratch, configured);
    this.shadow = shadow && new Seat(harness, shadow, host?.shadow ?? this.scratch, configured);
    this.#isGuest = host !== undefined;
  }

  async begin(tally: Tally, impatient: boolean): Promise<void> {
    if (!this.#isGuest) {
      if (this.real.worn) await Promise.all([this.real.close(), this.shadow?.close()]);
      this.scratch.clear();
    }
    this.real.begin(tally, impatient);
    this.shadow?.begin({ ...tally }, impatient);
  }

  async close(): Promise<void> {
    await Promise.all([this.real.close(), this.shadow?.close()]).finally(() => this.scratch.remove());
  }
}
