import type { InputObject } from "../values/Input.ts";
import type { ProviderSchema } from "../values/Schema.ts";
import { toConfig } from "../values/toConfig.ts";
import { messageOf, UsageError } from "../values/UsageError.ts";
import { configErrors } from "./configErrors.ts";
import { formatDiagnostics } from "./formatDiagnostics.ts";
import type { Provider, ProviderSource, StartOptions } from "./Provider.ts";
import { errorsIn, type Diagnostic } from "./Reply.ts";
import { schemaErrors } from "./schemaErrors.ts";
import { Scratch } from "./Scratch.ts";
import { StartFailure } from "./StartFailure.ts";

/** Shared by all managers, so that a suite of many tests asks each provider once. */
const schemas = new WeakMap<ProviderSource, Promise<ProviderSchema>>();

/** Starts providers by address, and knows every instance until it is closed. */
export class ProviderManager {
  readonly #sources: Map<string, ProviderSource>;
  readonly #instances = new Set<Provider>();
  readonly #starting = new Set<Promise<unknown>>();
  #closed = false;

  constructor(sources: Record<string, ProviderSource>) {
    this.#sources = new Map(Object.entries(sources));
  }

  has(address: string): boolean {
    return this.#sources.has(address);
  }

  /** The validated schema. Callers share one fetch, and a fetch that fails is not remembered. */
  async schema(address: string, env?: StartOptions["env"]): Promise<ProviderSchema> {
    const source = this.#source(address);
    let schema = schemas.get(source);
    if (!schema) {
      schema = this.#fetchSchema(source, env);
      schemas.set(source, schema);
      schema.catch(() => schemas.delete(source));
    }
    return schema;
  }

  /** A new, unconfigured instance. */
  async start(address: string, options: Omit<StartOptions, "schema">): Promise<Provider> {
    const schema = await this.schema(address, options.env);
    return this.#launch(this.#source(address), { ...options, schema });
  }

  /** A new instance that has validated and taken the config. If it refuses, it is closed and this rejects. */
  async startConfigured(address: string, input: InputObject, options: Omit<StartOptions, "schema">): Promise<Provider> {
    const provider = await this.start(address, options);
    const check = (diagnostics: Diagnostic[]): void => {
      if (errorsIn(diagnostics).length > 0) throw new Error(formatDiagnostics(errorsIn(diagnostics)));
    };
    try {
      const { provider: block } = await this.schema(address);
      const config = toConfig(block, input, "apply");
      check(configErrors(block, config));
      check((await provider.validateProvider({ config })).diagnostics);
      check((await provider.configure({ config })).diagnostics);
      return provider;
    } catch (error) {
      await this.release(provider);
      throw new StartFailure(
        `${this.#sources.get(address)?.name} did not take its provider config: ${messageOf(error)}`,
      );
    }
  }

  /** Closes one instance. */
  async release(provider: Provider): Promise<void> {
    if (this.#instances.delete(provider)) await provider.close();
  }

  /** Asks every instance to end its calls in flight. The manager stays usable. */
  stop(): Promise<void> {
    return this.#each("stop", (provider) => provider.stop());
  }

  /** Closes every instance, those still starting too, and refuses later starts. */
  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#starting);
    await this.#each("close", (provider) => this.release(provider));
  }

  async #each(verb: string, act: (provider: Provider) => Promise<void>): Promise<void> {
    const results = await Promise.allSettled([...this.#instances].map(async (provider) => act(provider)));
    const errors = results.flatMap((result) => (result.status === "rejected" ? [result.reason as unknown] : []));
    if (errors.length > 0) throw new AggregateError(errors, `could not ${verb}: ${errors.map(messageOf).join("; ")}`);
  }

  #source(address: string): ProviderSource {
    if (this.#closed) throw new Error("the provider manager is closed");
    const source = this.#sources.get(address);
    if (source) return source;
    throw new UsageError(`there is no provider "${address}"; there are: ${[...this.#sources.keys()].join(", ")}`);
  }

  async #launch(source: ProviderSource, options: StartOptions): Promise<Provider> {
    const starting = source.start(options).then((provider) => (this.#instances.add(provider), provider));
    this.#starting.add(starting);
    const provider = await starting.finally(() => this.#starting.delete(starting));
    if (this.#closed) throw new Error("the provider manager is closed");
    return provider;
  }

  async #fetchSchema(source: ProviderSource, env: StartOptions["env"]): Promise<ProviderSchema> {
    const scratch = new Scratch();
    let provider: Provider | undefined;
    try {
      provider = await this.#launch(source, { scratch, env });
      const schema = await provider.schema();
      const errors = schemaErrors(schema);
      if (errors.length > 0) throw new UsageError(`${source.name} has an invalid schema:\n${errors.join("\n")}`);
      return schema;
    } finally {
      if (provider) await this.release(provider);
      scratch.remove();
    }
  }
}
