import { Scratch } from "../provider/Scratch.ts";
import { Supervisor } from "../provider/Supervisor.ts";
import { cached } from "../values/cached.ts";
import type { Harness, ProviderSetup } from "./Harness.ts";
import type { Secrets } from "./Secrets.ts";

const MAX_LOG_LINES = 10_000;
export const CALLS_PER_PROCESS = 6000;

/** A directory, and the provider processes that run in it. No process starts before its first call. */
export class Worker {
  readonly scratch = new Scratch();
  readonly #log?: (line: string) => void;
  readonly #processes = new Map<string, Supervisor>();
  readonly #aside = new Set<string>();
  readonly #lines: string[] = [];
  #secrets: Secrets;

  constructor({ log, secrets }: Harness) {
    this.#log = log;
    this.#secrets = secrets;
  }

  /** The process that goes by a key. One that is `aside` stands for none of core's, so no command needs it fresh. */
  process(key: string, setup: ProviderSetup, aside = false): Supervisor {
    const { manager, source, config, env, deadlines, unconfigured } = setup;
    if (aside) this.#aside.add(key);
    return cached(this.#processes, key, () => {
      // A secret is known only once the reply that holds it is here, so the log waits for the sequence to end.
      const log = this.#log && ((line: string) => this.#lines.length < MAX_LOG_LINES && this.#lines.push(line));
      const { scratch } = this;
      const own = unconfigured ? undefined : config;
      return new Supervisor({ manager, address: source.name, config: own, env, deadlines, scratch, log });
    });
  }

  /** Providers leak with every call, and grow slow. These should be replaced when no sequence is using them. */
  get worn(): boolean {
    return [...this.#processes.values()].some(({ calls }) => calls > CALLS_PER_PROCESS);
  }

  /** Makes it ready for a sequence that has it to itself, whose secrets are to be kept out of the log. */
  async begin(secrets: Secrets): Promise<void> {
    if (this.worn) await this.rest();
    this.#flushLog();
    this.#secrets = secrets;
    this.scratch.clear();
  }

  /** The next calls go to fresh processes. */
  renew(): Promise<void> {
    return this.#each(async (process, key) => (this.#aside.has(key) ? undefined : process.renew()));
  }

  /** Ends the processes. A later call starts one again. */
  rest(): Promise<void> {
    return this.#each((process) => process.close());
  }

  async close(): Promise<void> {
    await this.rest().finally(() => this.scratch.remove());
    this.#flushLog();
  }

  #flushLog(): void {
    for (const line of this.#lines.splice(0)) this.#log?.(this.#secrets.scrub(line));
  }

  async #each(act: (process: Supervisor, key: string) => Promise<void>): Promise<void> {
    for (const result of await Promise.allSettled([...this.#processes].map(([key, process]) => act(process, key))))
      if (result.status === "rejected") throw result.reason;
  }
}
