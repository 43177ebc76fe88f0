import { forwardCalls, type Call } from "../provider/forwardCalls.ts";
import { errorsIn, type Calls, type Provider, type ProviderCalls, type Reply } from "../provider/Provider.ts";
import type { Scratch } from "../provider/Scratch.ts";
import { Supervisor } from "../provider/Supervisor.ts";
import { schemaOf } from "../values/Schema.ts";
import type { Harness, Setup } from "./Harness.ts";
import { Secrets } from "./Secrets.ts";

const MAX_LOG_LINES = 10_000;
export const CALLS_PER_PROCESS = 6000;

/** What one sequence learns of the calls that it makes. */
export interface Tally {
  secrets: Secrets;
  applies: number;
  creates: number;
}

/** One sequence at a time at a provider process, its own or a shared one, under the run's limits. */
export class Seat {
  readonly setup: Setup;
  readonly provider: Provider;
  /** The same process for teardown, which no limit refuses. */
  readonly unstoppable: ProviderCalls;
  readonly #harness: Harness;
  readonly #supervisor: Supervisor;
  #tally: Tally;
  #lines: string[] = [];

  /**
   * @param place The directories to run in, or another seat whose process this one shares.
   * @param configured False if the provider must never be configured.
   */
  constructor(harness: Harness, setup: Setup, place: Scratch | Seat, configured = true) {
    const { manager, source, config, env, deadlines, schema } = setup;
    // A secret is known only once the reply that holds it is here, so the log waits for the sequence to end.
    const log =
      harness.log && ((line: string): void => void (this.#lines.length < MAX_LOG_LINES && this.#lines.push(line)));
    this.setup = setup;
    this.#harness = harness;
    this.#tally = { secrets: new Secrets(harness.secrets), applies: 0, creates: 0 };
    this.#supervisor =
      place instanceof Seat
        ? place.#supervisor
        : new Supervisor({
            manager,
            address: source.name,
            config: configured ? config : undefined,
            env,
            deadlines,
            scratch: place,
            log,
          });
    this.unstoppable = forwardCalls((method, request) => {
      // What may be in a backend is worth any wait.
      if (setup.backend) this.#supervisor.impatient = false;
      return this.#call(method, request);
    });
    this.provider = {
      ...forwardCalls(async (method, request) => (harness.limits.admit(method, request), this.#call(method, request))),
      isolated: source.kind === "plugin",
      schema: async () => schema,
      stop: async () => (await this.#supervisor.start()).stop(),
      close: () => this.close(),
    };
  }

  /** Starts a sequence. An `impatient` one gives up on calls that are far slower than their like. */
  begin(tally: Tally, impatient = false): void {
    this.flushLog();
    this.#tally = tally;
    this.#supervisor.impatient = impatient;
  }

  /** Providers leak with every call, and grow slow. This one should be replaced when no sequence is using it. */
  get worn(): boolean {
    return this.#supervisor.calls > CALLS_PER_PROCESS;
  }

  /** The next call goes to a fresh process. */
  renew(): Promise<void> {
    return this.#supervisor.renew();
  }

  flushLog(): void {
    for (const line of this.#lines.splice(0)) this.#harness.log?.(this.#tally.secrets.scrub(line));
  }

  async close(): Promise<void> {
    await this.#supervisor.close();
    this.flushLog();
  }

  readonly #call: Call = async (method, request) => {
    const wait = this.#harness.limits.pace();
    if (wait) await wait;
    const { type, prior } = request as Calls["apply"][0];
    const reply = await this.#supervisor.call(method, request);
    const { planned, state, objects } = reply as Reply &
      Partial<Calls["diff"][1] & Calls["refresh"][1] & Calls["import"][1]>;
    const value = planned ?? state ?? objects?.[0]?.state;
    if (value) this.#tally.secrets.addSensitive(schemaOf(this.setup.schema, type)!.block, value);
    if ((method === "apply" || method === "read") && errorsIn(reply.diagnostics).length === 0) {
      if (method === "apply") this.#tally.applies++;
      if (!prior && state) this.#tally.creates++;
    }
    return reply;
  };
}
