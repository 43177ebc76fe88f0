import { readVariable, resolveSettings } from "../config/variables.ts";
import { Deadlines } from "../provider/Deadlines.ts";
import type { ProviderSource } from "../provider/Provider.ts";
import { ProviderManager } from "../provider/ProviderManager.ts";
import type { InputObject } from "../values/Input.ts";
import type { ProviderSchema } from "../values/Schema.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";
import { Ledger, type LedgerProvider } from "./Ledger.ts";
import { Limits } from "./Limits.ts";
import { onInterrupt } from "./onInterrupt.ts";
import type { RunOptions } from "./RunOptions.ts";
import { Secrets } from "./Secrets.ts";

/** A provider with all that it takes to run it. */
export interface ProviderSetup extends LedgerProvider {
  source: ProviderSource;
  manager: ProviderManager;
  schema: ProviderSchema;
  /** It takes config or environment, and so may reach things outside its scratch directory. */
  backend: boolean;
  deadlines: Deadlines;
  /** It must never be configured. */
  unconfigured?: boolean;
}

/** An object that could not be destroyed. */
export interface Leak {
  resource: string;
  /** Its state, with secrets hidden. */
  object: string;
  reason: string;
  /** In a gate, the release left it, so it does not count against the candidate. */
  ofRelease?: true;
  /** We ended its apply, for the time budget. That is no finding, but leaves the check incomplete. */
  outOfTime?: true;
}

/** Settings that say how requests travel, and not where to. */
const TRANSPORT = /(^|_)(proxy|timeout|retry|retries|user_agent)(_|$)/;
/** Variables that can lead to no backend. */
const HARMLESS = /^(TZ|LANG|LC_\w+|NO_COLOR|TF_LOG\w*|GO(GC|MAXPROCS|MEMLIMIT|DEBUG|TRACEBACK|COVERDIR))$/;

/** True if the provider has a setting that may lead to a backend: anything but optional ones for its transport. */
export function takesConfig({ provider: { type, attributes, blocks } }: ProviderSchema): boolean {
  return Object.keys(type[1]).some(
    (name) => !TRANSPORT.test(name) || attributes[name]?.required || Boolean(blocks[name]?.minItems),
  );
}

/** What the sequences of one run share: its providers, secrets, limits and ledger. */
export class Harness {
  readonly secrets = new Secrets();
  readonly limits: Limits;
  readonly ledger: Ledger;
  readonly leaks: Leak[] = [];
  /** Creates that never answered. The report lists each, under the finding that it came of if there is one. */
  readonly unknownCreates: Leak[] = [];
  /** Creates that ended with a server error, and whose objects could not be shown to be gone. They fail nothing. */
  readonly failedCreates: Leak[] = [];
  /** Takes the providers' log lines, already scrubbed. */
  readonly log?: (line: string) => void;
  readonly timeoutMs?: number;
  readonly #managers: ProviderManager[] = [];

  private constructor(options: RunOptions) {
    this.limits = new Limits(options);
    this.ledger = new Ledger(options.ledger);
    this.log = options.log === true ? (line) => process.stderr.write(`${line}\n`) : options.log || undefined;
    this.timeoutMs = options.timeout === undefined ? undefined : options.timeout * 1000;
  }

  /**
   * Runs `work` with a harness, and then leaves no process behind. Signals interrupt the run and wait for it. `work`
   * must not settle before its sequences have. An error that it throws comes out scrubbed, with any leaks listed.
   */
  static async run<T>(options: RunOptions, work: (harness: Harness) => Promise<T>): Promise<T> {
    const harness = new Harness(options);
    const interrupt = (): void => harness.interrupt();
    const release = onInterrupt(interrupt);
    if (options.signal?.aborted) interrupt();
    options.signal?.addEventListener("abort", interrupt);
    try {
      return await work(harness);
    } catch (error) {
      const leaks = [...harness.leaks, ...harness.unknownCreates].map(
        ({ resource, object }) => `\nMay be left behind: ${resource} ${object}`,
      );
      const message = harness.secrets.scrub(messageOf(error)) + leaks.join("");
      throw message === messageOf(error) ? error : new UsageError(message);
    } finally {
      options.signal?.removeEventListener("abort", interrupt);
      harness.ledger.close();
      await Promise.all(harness.#managers.map((manager) => manager.close())).finally(release);
    }
  }

  /** Fetches a provider's schema, and makes its config and environment secrets. Nothing is configured yet. */
  async setUp(
    source: ProviderSource,
    given: InputObject = {},
    env: Record<string, string> = {},
  ): Promise<ProviderSetup> {
    const config = resolveSettings(given, this.variable) as InputObject;
    this.secrets.addSettings([config, env]);
    const manager = new ProviderManager({ [source.name]: source });
    this.#managers.push(manager);
    const schema = await manager.schema(source.name, env);
    this.secrets.addSensitive(schema.provider, config);
    const isGiven = Object.keys(config).length > 0 || Object.keys(env).some((name) => !HARMLESS.test(name));
    // An attached process has its user's whole environment, and may sit at a breakpoint.
    const backend = takesConfig(schema) || isGiven || Boolean(source.detached ?? source.remote);
    const deadlines = new Deadlines(backend, this.timeoutMs ?? (source.detached && Infinity));
    return { source, manager, schema, config, env, backend, deadlines, executable: await source.locate?.() };
  }

  /** The value of a `$variable`, which is a secret from then on. */
  readonly variable = (name: string): string => {
    const value = readVariable(name);
    this.secrets.add(value);
    return value;
  };

  /** Lets no further call start but teardown, and asks the providers to end those in flight. */
  interrupt(): void {
    if (this.limits.stopped === "interrupted") return;
    this.limits.stopped = "interrupted";
    for (const manager of this.#managers) manager.stop().catch(() => {});
  }
}
