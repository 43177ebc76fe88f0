/** Something that serves one job at a time. */
interface Closable {
  close(): Promise<void>;
}

/** Whether a job runs with no other. One that does so `strictly` is never overlooked. */
type Solitude = boolean | "strictly";

/** A bounded pool of workers, made as they are needed and handed out in order of asking. */
export class Pool<W extends Closable> {
  readonly size: number;
  readonly #make: () => W;
  readonly #all: W[] = [];
  readonly #idle: W[] = [];
  readonly #waiting: { alone: Solitude; start: (worker: W) => void }[] = [];
  readonly #overlooked = new Set<W>();
  readonly #rejoining: (() => void)[] = [];
  #busy = 0;
  #isStrict = false;
  /** The worker of the job that runs alone. */
  #alone?: W;

  constructor(size: number, make: () => W) {
    this.size = size;
    this.#make = make;
  }

  /** True if a job would start at once. */
  get hasRoom(): boolean {
    return !this.#alone && !this.isWanted && this.#busy < this.size;
  }

  /** True while a job waits for a worker. */
  get isWanted(): boolean {
    return this.#waiting.length > 0;
  }

  /** Runs a job on a worker. A job that runs `alone` waits for all others to end, and holds up the rest. */
  async use<T>(job: (worker: W) => Promise<T>, alone: Solitude = false): Promise<T> {
    const worker = await new Promise<W>((start) => (this.#waiting.push({ alone, start }), this.#dispatch()));
    try {
      return await job(worker);
    } finally {
      this.#busy--;
      this.#overlooked.delete(worker);
      if (this.#alone === worker) this.#alone = undefined;
      this.#idle.push(worker);
      this.#dispatch();
    }
  }

  /** Says that a worker's job is stuck. It keeps its place, but no longer runs alone, or keeps another from that. */
  overlook(worker: W): void {
    if (!this.#all.includes(worker) || this.#idle.includes(worker)) return;
    if (this.#alone === worker && this.#isStrict) return;
    this.#overlooked.add(worker);
    if (this.#alone === worker) this.#alone = undefined;
    this.#dispatch();
  }

  /** Says that a worker's job goes on. If it was overlooked, this settles once no other runs alone. */
  async rejoin(worker: W): Promise<void> {
    while (this.#overlooked.has(worker) && this.#alone) await new Promise<void>((go) => this.#rejoining.push(go));
    this.#overlooked.delete(worker);
  }

  /** Waits for the jobs that have been asked for, then closes every worker. */
  async close(): Promise<void> {
    await this.use(() => Promise.all(this.#all.map((worker) => worker.close())), true);
  }

  #dispatch(): void {
    for (const go of this.#rejoining.splice(0)) go();
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      if (this.#alone || this.#busy >= this.size || (next.alone && this.#busy > this.#overlooked.size)) return;
      this.#waiting.shift();
      this.#busy++;
      if (this.#idle.length === 0) this.#all.push((this.#idle[0] = this.#make()));
      const worker = this.#idle.pop() as W;
      if (next.alone) [this.#alone, this.#isStrict] = [worker, next.alone === "strictly"];
      next.start(worker);
    }
  }
}
