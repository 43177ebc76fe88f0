const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const running = new Set<() => void>();
const waiting = new Set<() => void>();
let received: NodeJS.Signals | undefined;

function handle(signal: NodeJS.Signals): void {
  received = signal;
  for (const interrupt of running) interrupt();
}

/** Calls `listener` once, when the next run starts to hold off signals. */
export function onceHolding(listener: () => void): void {
  waiting.add(listener);
}

/**
 * Holds off the signals that would end the process, and calls `interrupt` in their place. Call the returned function
 * once teardown is done: if a signal came and nobody else listens for it, it then takes its usual course.
 */
export function onInterrupt(interrupt: () => void): () => void {
  if (running.size === 0) for (const signal of SIGNALS) process.on(signal, handle);
  for (const listener of waiting) listener();
  waiting.clear();
  running.add(interrupt);
  if (received) interrupt();
  return () => {
    if (!running.delete(interrupt) || running.size > 0) return;
    for (const signal of SIGNALS) process.off(signal, handle);
    if (received && process.listenerCount(received) === 0) process.kill(process.pid, received);
    received = undefined;
  };
}
