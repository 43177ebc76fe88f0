import type { Deadlines } from "./Deadlines.ts";
import type { Provider } from "./Provider.ts";
import { ProviderFailure } from "./ProviderFailure.ts";
import { Stopwatch, TICK_MS } from "./Stopwatch.ts";

const MAX_GROWTH_MIB = 1024;
const IMPATIENT_GROWTH_MIB = 128;
/** A process that uses this share of a processor is computing, not waiting for its backend. */
const BUSY_SHARE = 0.1;

export interface Watch {
  deadlines: Deadlines;
  kind: string;
  /** Give up as soon as the call is much slower than its like. */
  impatient: boolean;
  usage?: Provider["usage"];
  /** How much longer than usual the call may take, as long as the provider is waiting and not computing. */
  pause?(): number;
  /** Says, by the time that the call has taken, that there is no more to wait. */
  isOutOfTime?(waitedMs: number): boolean;
  stopwatch?: Stopwatch;
}

/** Settles as the call does, or rejects once it has taken too much time or memory. The call itself is not ended. */
export function watchCall<T>(call: Promise<T>, watch: Watch): Promise<T> {
  const { deadlines, kind, impatient, usage, pause, isOutOfTime, stopwatch = new Stopwatch() } = watch;
  return new Promise((resolve, reject) => {
    let busy = false;
    let first: { memory: number; cpu: number } | undefined;
    const giveUp = (failure: ProviderFailure): void => (clearInterval(timer), reject(failure));
    const timer = setInterval(async () => {
      const elapsed = stopwatch.read();
      const usual = deadlines.timeout(kind);
      const timeout = usual + (elapsed < usual || busy ? 0 : (pause?.() ?? 0));
      if (elapsed >= timeout)
        return giveUp(new ProviderFailure("timeout", `no reply in ${Math.round(timeout) / 1000} s`));
      if (isOutOfTime?.(elapsed))
        return giveUp(Object.assign(new ProviderFailure("timeout", "the time budget ran out"), { outOfTime: true }));
      const now = await usage?.().catch(() => undefined);
      first ??= now;
      const mib = impatient ? IMPATIENT_GROWTH_MIB : MAX_GROWTH_MIB;
      if (now && first && now.memory - first.memory > mib * 2 ** 20) {
        return giveUp(new ProviderFailure("overload", `it took more than ${mib} MiB of memory`));
      }
      busy = now !== undefined && first !== undefined && now.cpu - first.cpu > BUSY_SHARE * elapsed;
      // To kill a provider that waits for its backend could leave an object behind.
      if (impatient && (!deadlines.backend || busy) && elapsed >= deadlines.patience(kind)) {
        giveUp(new ProviderFailure("overload", "it took far longer than other calls"));
      }
    }, TICK_MS);
    call.then(resolve, reject).finally(() => clearInterval(timer));
  });
}
