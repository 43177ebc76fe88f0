const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const running = new Set<() => void>();
let received: NodeJS.Signals | undefined;

function handle(signal: NodeJS.Signals): void {
  received = signal;
  for (const interrupt of running) interrupt();
}

/**
 * Holds off the signals that would end the process, and calls `interrupt` in their place. Call the returned function
 * once teardown is done: if a signal came and nobody else listens for it, it then takes its usual course.
 */
export function onInterrupt(interrupt: () => void): () => void {
  if (running.size === 0) for (const signal of SIGNALS) process.on(signal, handle);
  running.add(interrupt);
  if (received) interrupt();
  return () => {
    if (!running.delete(interrupt) || running.size > 0) return;
    for (const signal of SIGNALS) process.off(signal, handle);
    if (received && process.listenerCount(received) === 0) process.kill(process.pid, received);
    received = undefined;
  };
}
