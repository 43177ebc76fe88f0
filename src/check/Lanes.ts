/** Something that serves one job at a time. */
interface Closable {
  close(): Promise<void>;
}

/** A bounded pool of lanes, made as they are needed and handed out in order of asking. */
export class Lanes<L extends Closable> {
  readonly size: number;
  readonly #make: () => L;
  readonly #all: L[] = [];
  readonly #idle: L[] = [];
  readonly #waiting: { alone: boolean; start: (lane: L) => void }[] = [];
  #busy = 0;
  #alone = false;

  constructor(size: number, make: () => L) {
    this.size = size;
    this.#make = make;
  }

  /** Runs a job on a lane. A job that runs `alone` waits for all others to end, and holds up the rest. */
  async use<T>(job: (lane: L) => Promise<T>, alone = false): Promise<T> {
    const lane = await new Promise<L>((start) => (this.#waiting.push({ alone, start }), this.#dispatch()));
    try {
      return await job(lane);
    } finally {
      this.#busy--;
      this.#alone = false;
      this.#idle.push(lane);
      this.#dispatch();
    }
  }

  /** Waits for the jobs that have been asked for, then closes every lane. */
  async close(): Promise<void> {
    await this.use(() => Promise.all(this.#all.map((lane) => lane.close())), true);
  }

  #dispatch(): void {
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      if (this.#alone || this.#busy >= (next.alone ? 1 : this.size)) return;
      this.#waiting.shift();
      this.#busy++;
      this.#alone = next.alone;
      if (this.#idle.length === 0) this.#all.push((this.#idle[0] = this.#make()));
      next.start(this.#idle.pop() as L);
    }
  }
}
