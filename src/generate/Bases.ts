import { Memory } from "../constraints/Facts.ts";
import { answerOf } from "../driver/answerOf.ts";
import { formatDiagnostics } from "../provider/formatDiagnostics.ts";
import type { Diagnostic } from "../provider/Reply.ts";
import { equal } from "../values/equal.ts";
import type { InputObject } from "../values/Input.ts";
import type { Repairer } from "./Repairer.ts";

/** Validations spent on finding an accepted config near a draft. */
const SEARCH_ROUNDS = 150;
/** Guesses at a config that can also be applied. After that only ordinary sequences look for one. */
const MAX_GUESSES = 60;
const MAX_WAITING = 4;
/** How often one draft is changed by what its refusals say, before the next has its turn. */
const MAX_AMENDMENTS = 5;

/** A config that is to be run as it is, and the refusals that have led to it. */
interface Attempt {
  config: InputObject;
  refusals: string[];
}

/** The accepted configs that sequences start from: the examples, or else the smallest that can be found. */
export class Bases {
  /** The one that the boundary pass varies. Undefined if nothing is accepted. */
  main: InputObject | undefined;
  readonly #repairer: Repairer;
  #drafts: Attempt[] = [];
  #guesses: InputObject[] = [];
  /** Those that have been given out, and not yet heard of. */
  #running: Attempt[] = [];
  #working: InputObject[] = [];
  readonly #refused = new Memory();
  #guessed = 0;
  #isFailing = false;

  constructor(repairer: Repairer) {
    this.#repairer = repairer;
  }

  get hasDrafts(): boolean {
    return this.#drafts.length > 0;
  }

  /** True while nothing has been created, and something has been learnt that is yet to be tried. */
  get isSearching(): boolean {
    return this.#working.length === 0 && this.hasDrafts;
  }

  /** Makes a config that passes a test the main one, if that does not and another that has been created does. */
  prefer(test: (config: InputObject) => boolean): void {
    if (this.main && !test(this.main)) this.main = this.#working.find(test) ?? this.main;
  }

  /** Those that random sequences start from. */
  get all(): InputObject[] {
    return this.#working.length > 0 ? this.#working : this.main ? [this.main] : [];
  }

  /** Adds drafts, ahead of those that wait. */
  offer(...configs: InputObject[]): void {
    this.#drafts.unshift(...configs.map((config) => ({ config, refusals: [] })));
  }

  /** Drops the configs that have proved useless for a reason of which their errors say nothing. */
  withdraw(isUseless: (config: InputObject) => boolean): void {
    this.#drafts = this.#drafts.filter(({ config }) => !isUseless(config));
    this.#guesses = this.#guesses.filter((config) => !isUseless(config));
    this.#working = this.#working.filter((config) => !isUseless(config));
    if (this.main && isUseless(this.main)) this.main = this.#working[0];
  }

  /** An accepted config that should be run as it is: each draft, then guesses until some create succeeds. */
  async fresh(): Promise<InputObject | undefined> {
    for (let draft = this.#drafts.shift(); draft; draft = this.#drafts.shift()) {
      const search = draft.refusals.length > 0 ? {} : { rounds: SEARCH_ROUNDS, guess: true };
      const config = await this.#repairer.repair(draft.config, search);
      const isSpent = draft.refusals.length > 0 && config && this.#refused.has(config);
      if (!config || isSpent || this.#working.some((other) => equal(other, config))) continue;
      this.main ??= config;
      this.#running.push({ ...draft, config });
      return config;
    }
    while (this.#isFailing && this.main && this.#guessed++ < MAX_GUESSES) {
      const draft = this.#guesses.shift() ?? this.#repairer.vary(this.main, []);
      const config = await this.#repairer.repair(draft, {});
      if (config && !this.#refused.has(config)) return config;
    }
    return undefined;
  }

  /** Notes that a config was created. True if it takes the place of a main config that could not be. */
  worked(config: InputObject): boolean {
    const isFirst = this.#working.length === 0;
    const isDraft = this.#heardOf(config) !== undefined;
    if (!isDraft && !(isFirst && this.#isFailing)) return false;
    const replaces = isFirst && !equal(config, this.main);
    if (isFirst) this.main = config;
    this.#working.push(config);
    this.#isFailing = false;
    return replaces;
  }

  /** Notes that a config could not be created, with the way in which its error suggests changing it. */
  failed(config: InputObject, amended: InputObject, errors: Diagnostic[]): void {
    const { refusals } = this.#heardOf(config) ?? {};
    if (refusals || this.#isFailing) this.#refused.add(config);
    const refusal = answerOf(formatDiagnostics(errors), [config]);
    this.#isFailing ||= refusals !== undefined && this.#working.length === 0;
    if (amended !== config && refusals && refusals.length < MAX_AMENDMENTS && !refusals.includes(refusal))
      this.#drafts.unshift({ config: amended, refusals: [...refusals, refusal] });
    else if (!this.#isFailing || this.#guesses.length >= MAX_WAITING) return;
    else if (amended === config) this.#guesses.push(this.#repairer.vary(config, errors.slice(0, 1)));
    else this.#guesses.unshift(amended);
  }

  #heardOf(config: InputObject): Attempt | undefined {
    const attempt = this.#running.findLast((one) => equal(one.config, config));
    this.#running = this.#running.filter((one) => one !== attempt);
    return attempt;
  }
}
