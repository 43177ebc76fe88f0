/** Work that is started ahead, and taken in one by one. */
export interface Pipeline<T> {
  /** How many jobs may be under way while number `index` has not been taken in. */
  window(index: number): number;
  /** Starts job number `index`, or gives undefined if there are no more. */
  start(index: number): Promise<{ job: Promise<T> } | undefined>;
  take(result: T, index: number): Promise<void>;
}

/** Runs jobs side by side, but takes in their results strictly in order, so that timing changes nothing. */
export async function inOrder<T>({ window, start, take }: Pipeline<T>): Promise<void> {
  const running: Promise<T>[] = [];
  let more = true;
  try {
    for (let done = 0; ; done++) {
      while (more && running.length < window(done)) {
        const started = await start(done + running.length);
        more = started !== undefined;
        // A failure is thrown in its turn.
        started?.job.catch(() => {});
        if (started) running.push(started.job);
      }
      if (running.length === 0) return;
      await take(await (running.shift() as Promise<T>), done);
    }
  } finally {
    await Promise.allSettled(running);
  }
}
