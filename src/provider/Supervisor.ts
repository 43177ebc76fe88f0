import type { InputObject } from "../values/Input.ts";
import { invoke, type Call } from "./Call.ts";
import { Deadlines, kindOfCall } from "./Deadlines.ts";
import type { Provider, StartOptions } from "./Provider.ts";
import { ProviderFailure } from "./ProviderFailure.ts";
import type { ProviderManager } from "./ProviderManager.ts";
import { errorsIn, type Reply } from "./Reply.ts";
import { StartFailure } from "./StartFailure.ts";
import { Stopwatch } from "./Stopwatch.ts";
import { watchCall } from "./watchCall.ts";

/** How long an apply that timed out gets, once it is asked to stop, to say what it made. */
const STOP_GRACE_MS = 5000;

export interface SupervisorOptions extends Omit<StartOptions, "schema"> {
  manager: ProviderManager;
  address: string;
  /** The provider config. Without one the provider is never configured. */
  config?: InputObject;
  deadlines: Deadlines;
}

/** How long to wait for one call. */
export interface Patience {
  /** Give up once it is far slower than its like. */
  impatient?: boolean;
  /** The user wrote its values, so it may wait for longer. */
  written?: boolean;
  /** Under a time budget: when to end it, and how long a change then gets to say what it made. */
  budget?: { isOut(waitedMs: number): boolean; graceMs: number };
}

/** Keeps one instance of a provider going: starts it when needed, bounds each call, and replaces it when it fails. */
export class Supervisor {
  readonly #options: SupervisorOptions;
  #instance?: Promise<Provider>;
  /** The instances that were ended for the time budget, along with all their calls. */
  readonly #outOfTime = new WeakSet<Provider>();
  /** How many calls the running instance has been given. */
  calls = 0;

  constructor(options: SupervisorOptions) {
    this.#options = options;
  }

  /** The running instance. Rejects with a `UsageError` if it cannot be started or configured. */
  start(): Promise<Provider> {
    if (this.#instance) return this.#instance;
    const { manager, address, config, deadlines } = this.#options;
    const starting = config
      ? watchCall(manager.startConfigured(address, config, this.#options), {
          deadlines,
          kind: "start",
          impatient: false,
        })
      : manager.start(address, this.#options);
    return (this.#instance = starting.catch((error: unknown) => {
      this.#instance = undefined;
      if (!(error instanceof ProviderFailure)) throw error;
      throw new StartFailure(`the provider hung while it was being configured: ${error.message}`);
    }));
  }

  /** Makes a call. Rejects with a `ProviderFailure` if the provider dies, hangs or overloads the machine. */
  async call(call: Call, { impatient = false, written = false, budget }: Patience = {}): Promise<Reply> {
    const instance = this.start();
    const provider = await instance;
    const { deadlines } = this.#options;
    const kind = kindOfCall(call);
    const stopwatch = new Stopwatch();
    const pause = impatient ? undefined : deadlines.pauseFor(call, written);
    const running = invoke(provider, call);
    this.calls++;
    try {
      const watch = { deadlines, kind, impatient, usage: provider.usage, pause, stopwatch, isOutOfTime: budget?.isOut };
      const reply = await watchCall(running, watch);
      if (!impatient && errorsIn(reply.diagnostics).length === 0) deadlines.note(kind, stopwatch.read());
      return reply;
    } catch (error) {
      if (!(error instanceof ProviderFailure)) throw error;
      error.call = call;
      if ((error.outOfTime ||= this.#outOfTime.has(provider))) this.#outOfTime.add(provider);
      if (error.kind === "timeout" && call.change && deadlines.backend) {
        void provider.stop().catch(() => {});
        const graceMs = budget && error.outOfTime ? budget.graceMs : STOP_GRACE_MS;
        const grace = new Deadlines(true, Math.min(graceMs, deadlines.timeout(kind)));
        error.partial = await watchCall(running, { deadlines: grace, kind, impatient: false }).catch(() => undefined);
      }
      // Another call may have failed with it, and had it replaced already.
      if (this.#instance === instance) await this.close();
      throw error;
    }
  }

  /** Makes sure that the next call goes to a process that has served no other, as each command of core does. */
  async renew(): Promise<void> {
    if (this.calls === 0) return;
    const closing = this.close();
    // The old process may hold a lock or a connection that the new one needs.
    if (this.#options.deadlines.backend) await closing;
    await Promise.all([this.start(), closing]);
  }

  /** Ends the instance. A later call starts another. */
  async close(): Promise<void> {
    const instance = this.#instance;
    this.#instance = undefined;
    this.calls = 0;
    const provider = await instance?.catch(() => undefined);
    if (provider) await this.#options.manager.release(provider);
  }
}
