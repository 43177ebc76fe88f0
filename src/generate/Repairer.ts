import { UNIQUE } from "../config/unique.ts";
import { amend } from "../constraints/amend.ts";
import { culpritsOf } from "../constraints/culpritsOf.ts";
import { noteFailed } from "../constraints/learnFromRun.ts";
import { locateDiagnostic } from "../constraints/locateDiagnostic.ts";
import { filledIn, type ConfigPlace } from "../constraints/places.ts";
import { Relations } from "../constraints/Relations.ts";
import type { Sampler } from "../constraints/sampler.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { upToDate } from "../constraints/upToDate.ts";
import type { Diagnostic } from "../provider/Reply.ts";
import type { InputObject } from "../values/Input.ts";
import type { Coverage } from "./Coverage.ts";
import type { GeneratorOptions } from "./Generator.ts";
import { Rejections } from "./Rejections.ts";
import { variationsOf } from "./variationsOf.ts";

const MAX_ACCEPTED = 1000;
const MAX_BLIND = 50;
/** Such a refusal is of the update, and not of the value. */
const IMMUTABLE =
  /is immutable|(cannot|can't|may not) (be )?(change|update|modifie|disable)d?\b|modification is not allowed|only be (modified|set) (during|on|at) .*creat/i;

const NO_NULLS = /Null value found in list/;

/** Turns configs into ones that the provider accepts, and learns from each refusal. */
export class Repairer {
  readonly relations: Relations;
  readonly #root: SchemaPart;
  readonly #options: GeneratorOptions;
  readonly #sample: Sampler;
  #latest = "";
  readonly #accepted = new Set<string>();
  readonly #rejections: Rejections;

  constructor(root: SchemaPart, options: GeneratorOptions, sample: Sampler) {
    this.relations = new Relations(root);
    this.#rejections = new Rejections(root);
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
    if (guess) this.relations.noteExample(draft);
    let [config, blind] = [keep.length === 0 ? this.refresh(draft) : draft, 0];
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
    const diagnostics = inFixedOrder(errors).flatMap((error) => locateDiagnostic(this.#root, config, error));
    const blamed: SchemaPart[] = [];
    const amended = diagnostics.reduce((result, diagnostic) => {
      const { text, subject } = diagnostic;
      this.#rejections.add(diagnostic, validator);
      // Null elements are refused by the SDK, and so in every attribute.
      if (NO_NULLS.test(text)) this.#root.facts.refused.add(null);
      // What a failed create has left under our own name says nothing of the next config.
      if (!diagnostic.isPlaced && text.includes(UNIQUE) && /already (exists|in use)/i.test(text)) return result;
      if (subject && !validator && IMMUTABLE.test(text)) {
        subject.facts.immutable = true;
        return result;
      }
      if (this.relations.learn(diagnostic, config) || this.relations.suspect(diagnostic, config)) return result;
      const [culprit] = culpritsOf(diagnostic);
      blamed.push(...(diagnostic.isPlaced ? diagnostic.named : [culprit?.part ?? this.#root]));
      return amend(result, diagnostic, validator);
    }, config);
    if (validator) return amended;
    // A sequence goes on after a refusal, and its next config is often refused for the same reason.
    const refusal = JSON.stringify([errors.length, filledIn(this.#root, config).map(({ part }) => part.path)]);
    noteFailed(this.#root, config, refusal === this.#latest ? [] : blamed);
    this.#latest = refusal;
    return this.relations.settle(amended);
  }

  /** A config to start from, by what has been learnt since it was accepted. */
  refresh(config: InputObject): InputObject {
    return upToDate(this.#root, config);
  }

  /** The config with one blind change, made near what the errors are about. */
  vary(config: InputObject, errors: Diagnostic[]): InputObject {
    return this.#sample(variationsOf(this.#root, config, errors));
  }

  /** The rejection that most stands in the way. */
  get rejection(): Coverage["rejection"] {
    return this.#rejections.worst(this.#options.type);
  }
}

/** Providers report errors in the order of a Go map, which changes from call to call. */
function inFixedOrder(errors: Diagnostic[]): Diagnostic[] {
  const keyed = errors.map((error) => ({ error, key: JSON.stringify([error.path, error.summary, error.detail]) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0)).map(({ error }) => error);
}
