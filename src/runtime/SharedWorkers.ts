import { availableParallelism } from "node:os";
import type { Harness } from "./Harness.ts";
import { Pool } from "./Pool.ts";
import { Worker } from "./Worker.ts";

/** How many workers are shared, and by how many sequences each. */
export const SHARING = { workers: Math.min(8, availableParallelism()), each: 8 };

/** Workers that serve several sequences at once, which saves a third of the time. */
export class SharedWorkers {
  readonly #harness: Harness;
  readonly #open: { worker: Worker; users: number }[] = [];
  readonly #places = new Pool(SHARING.workers * SHARING.each, () => ({ close: async () => {} }));

  constructor(harness: Harness) {
    this.#harness = harness;
  }

  use<T>(job: (worker: Worker) => Promise<T>): Promise<T> {
    return this.#places.use(async () => {
      while (this.#open.length < SHARING.workers) this.#open.push({ worker: new Worker(this.#harness), users: 0 });
      const idlest = this.#open.reduce((a, b) => (b.users < a.users ? b : a));
      // A worn worker takes this last job, and closes once all have ended.
      if (idlest.worker.worn) this.#open.splice(this.#open.indexOf(idlest), 1);
      idlest.users++;
      try {
        return await job(idlest.worker);
      } finally {
        if (--idlest.users === 0 && !this.#open.includes(idlest)) await idlest.worker.close();
      }
    });
  }

  /** Call this once no job runs. A later job gets new workers. */
  async close(): Promise<void> {
    await Promise.all(this.#open.splice(0).map(({ worker }) => worker.close()));
  }
}
