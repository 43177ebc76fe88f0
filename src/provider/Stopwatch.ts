/** How often a stopwatch must be read to keep time. */
export const TICK_MS = 100;
const MAX_GAP_MS = 3 * TICK_MS;

/**
 * Measures time in which we could have heard from a provider. A long gap between two readings counts as a short one:
 * this process was suspended or blocked, and a reply may be waiting, or the provider was suspended with it.
 */
export class Stopwatch {
  #last = performance.now();
  #ms = 0;

  read(): number {
    const now = performance.now();
    this.#ms += Math.min(now - this.#last, MAX_GAP_MS);
    this.#last = now;
    return this.#ms;
  }
}

/** Like `setTimeout`, by a stopwatch. `clearTimeout` cancels it. */
export function setAwakeTimeout(act: () => void, ms: number): NodeJS.Timeout {
  const stopwatch = new Stopwatch();
  const timer = setInterval(() => stopwatch.read() >= ms && (clearInterval(timer), act()), TICK_MS);
  return timer;
}
