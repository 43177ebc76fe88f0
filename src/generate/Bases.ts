import type { Diagnostic } from "../provider/Reply.ts";
import { equal } from "../values/equal.ts";
import type { InputObject } from "../values/Input.ts";
import type { Repairer } from "./Repairer.ts";

/** Validations spent on finding a first accepted config. */
const SEARCH_ROUNDS = 150;
/** Guesses at a config that can also be applied. After that only ordinary sequences look for one. */
const MAX_GUESSES = 60;
const MAX_WAITING = 4;

/** The accepted configs that sequences start from: the user's examples, or else the smallest that can be found. */
export class Bases {
  /** The one that the boundary pass varies. Undefined if nothing is accepted. */
  main: InputObject | undefined;
  readonly #repairer: Repairer;
  readonly #drafts: InputObject[];
  readonly #accepted: InputObject[] = [];
  readonly #guesses: InputObject[] = [];
  #guessed = 0;
  #state: "untried" | "failing" | "working" = "untried";

  constructor(repairer: Repairer, drafts: InputObject[]) {
    this.#repairer = repairer;
    this.#drafts = drafts;
  }

  /** An accepted config that should be run as it is: each example, then guesses until some create succeeds. */
  async fresh(): Promise<InputObject | undefined> {
    for (let draft = this.#drafts.shift(); draft; draft = this.#drafts.shift()) {
      const config = await this.#repairer.repair(draft, { rounds: SEARCH_ROUNDS, guess: true });
      if (!config) continue;
      this.main ??= config;
      this.#accepted.push(config);
      return config;
    }
    while (this.#state === "failing" && this.main && this.#guessed++ < MAX_GUESSES) {
      const draft = this.#guesses.shift() ?? this.#repairer.vary(this.main, []);
      const config = await this.#repairer.repair(draft, {});
      if (config && !equal(config, this.main)) return config;
    }
    return undefined;
  }

  /** Those that random sequences start from. */
  get all(): InputObject[] {
    return this.#accepted.length > 1 ? this.#accepted : this.main ? [this.main] : [];
  }

  /** Notes that a config was created. True if it takes the place of a main config that could not be. */
  worked(config: InputObject): boolean {
    const replaces = this.#state === "failing";
    if (replaces) this.main = config;
    this.#state = "working";
    return replaces;
  }

  /** Notes that a config could not be created, with the way in which its error suggests changing it. */
  failed(config: InputObject, amended: InputObject, errors: Diagnostic[]): void {
    if (this.#state === "working" || (this.#state === "untried" && !equal(config, this.main))) return;
    this.#state = "failing";
    if (this.#guesses.length >= MAX_WAITING) return;
    if (amended === config) this.#guesses.push(this.#repairer.vary(config, errors.slice(0, 1)));
    else this.#guesses.unshift(amended);
  }
}
