import { onceHolding } from "../runtime/onInterrupt.ts";

const controller = new AbortController();

/** Aborted by the first Ctrl-C or SIGTERM. Pass it to every check. */
export const interruption: AbortSignal = controller.signal;

/**
 * The first signal ends the run in good order. A second Ctrl-C ends it at once, and leaves the ledger for `sweep`.
 * Before a run there is nothing to undo, and a handler would have to wait for a parser or for standard input.
 */
export function handleSignals(): void {
  let first = 0;
  const onSignal = (signal: NodeJS.Signals): void => {
    // npx passes on a Ctrl-C that has reached us already.
    if (first > 0 && signal === "SIGINT" && performance.now() - first > 500) process.exit(2);
    if (first > 0) return;
    first = performance.now();
    process.stderr.write(
      "\ntfshadow: stopping, and destroying what was created. Ctrl-C again leaves that to `tfshadow sweep`.\n",
    );
    controller.abort();
  };
  onceHolding(() => ["SIGINT", "SIGTERM", "SIGHUP"].forEach((signal) => process.on(signal, onSignal)));
  // A reader that has gone, such as `head`, must not cut teardown short.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
}
