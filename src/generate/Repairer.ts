import { amend } from "../constraints/amend.ts";
import { locateDiagnostic, type LocatedDiagnostic } from "../constraints/locateDiagnostic.ts";
import type { ConfigPlace } from "../constraints/places.ts";
import { Relations } from "../constraints/Relations.ts";
import { roleOf } from "../constraints/roleOf.ts";
import type { Sampler } from "../constraints/sampler.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import type { Diagnostic } from "../provider/Reply.ts";
import type { InputObject } from "../values/Input.ts";
import type { Coverage } from "./Coverage.ts";
import type { GeneratorOptions } from "./Generator.ts";
import { variationsOf } from "./variationsOf.ts";

const MAX_ACCEPTED = 1000;
const MAX_REJECTIONS = 100;
const MAX_BLIND = 50;
const NAME_WARNING = ", with {{unique}} in it; a literal name needs --disposable, since its object is destroyed";

type CountedRejection = NonNullable<Coverage["rejection"]> & { count: number };

/** Turns configs into ones that the provider accepts, and learns from each refusal. */
export class Repairer {
  readonly relations = new Relations();
  readonly #root: SchemaPart;
  readonly #options: GeneratorOptions;
  readonly #sample: Sampler;
  readonly #accepted = new Set<string>();
  readonly #rejections = new Map<string, CountedRejection>();

  constructor(root: SchemaPart, options: GeneratorOptions, sample: Sampler) {
    this.#root = root;
    this.#options = options;
    this.#sample = sample;
  }

  /**
   * An accepted config close to `draft`, or undefined if `rounds` validations find none. Other attributes give way to
   * those at the places in `keep`. With `guess`, a diagnostic that is not understood is met by trial and error.
   */
  async repair(
    draft: InputObject,
    { keep = [] as ConfigPlace[], rounds = 6, guess = false },
  ): Promise<InputObject | undefined> {
    const tried = new Map<string, Diagnostic[]>();
    let [config, blind] = [draft, 0];
    for (let round = 0; round < rounds; round++) {
      config = this.relations.settle(config, keep);
      const key = JSON.stringify(config);
      if (this.#accepted.has(key)) return config;
      const earlier = tried.get(key);
      if (earlier && !guess) return undefined;
      if (earlier) {
        // Each crash costs a new process.
        blind += earlier.some(({ summary }) => /panic|crash/i.test(summary)) ? 10 : 1;
        if (blind > MAX_BLIND) return undefined;
        config = this.vary(config, earlier);
        continue;
      }
      const errors = inFixedOrder(await this.#options.validate(config));
      if (errors.length === 0) {
        if (this.#accepted.size >= MAX_ACCEPTED) this.#accepted.clear();
        this.#accepted.add(key);
        return config;
      }
      tried.set(key, errors);
      config = this.learn(config, errors, true);
    }
    return undefined;
  }

  /** Learns from the errors that a config met, and returns the config changed to meet them. */
  learn(config: InputObject, errors: Diagnostic[], validator: boolean): InputObject {
    const diagnostics = inFixedOrder(errors).map((error) => locateDiagnostic(this.#root, config, error));
    return diagnostics.reduce((result, diagnostic) => {
      this.#count(diagnostic);
      const isRule = this.relations.learn(diagnostic, config) && this.relations.settle(config) !== config;
      return isRule ? result : amend(result, diagnostic, validator);
    }, config);
  }

  /** The config with one blind change, made near what the errors are about. */
  vary(config: InputObject, errors: Diagnostic[]): InputObject {
    return this.#sample(variationsOf(this.#root, config, errors));
  }

  /** The commonest rejection so far. */
  get rejection(): Coverage["rejection"] {
    const [commonest] = [...this.#rejections.values()].sort((a, b) => b.count - a.count);
    return commonest && { message: commonest.message, path: commonest.path, override: commonest.override };
  }

  #count({ text, subject, suspects }: LocatedDiagnostic): void {
    const blamed = subject ?? (suspects.length === 1 ? suspects[0]?.part : undefined);
    // An error that merely has the word "id" in it is no reason to tell the user to set that attribute.
    const path = blamed && !roleOf(blamed).reserved ? blamed.path : "";
    const key = path || text.replace(/".*?"|\d+/g, "").slice(0, 40);
    // A fixed name is that of an object which may exist.
    const isName = this.#root.context.backend && path === this.#root.context.name;
    const hint = path ? `values: { ${JSON.stringify(path)}: <a valid value> }` : "examples: [<a valid config>]";
    const rejection = this.#rejections.get(key) ?? {
      message: text,
      path,
      override: `types: { ${JSON.stringify(this.#options.type)}: { ${hint} } }${isName ? NAME_WARNING : ""}`,
      count: 0,
    };
    rejection.count++;
    if (this.#rejections.size < MAX_REJECTIONS) this.#rejections.set(key, rejection);
  }
}

/** Providers report errors in the order of a Go map, which changes from call to call. */
function inFixedOrder(errors: Diagnostic[]): Diagnostic[] {
  const keyed = errors.map((error) => ({ error, key: JSON.stringify([error.path, error.summary, error.detail]) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0)).map(({ error }) => error);
}
