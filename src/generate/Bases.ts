import { ordinaryValue } from "../constraints/ordinaryValue.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import type { Diagnostic } from "../provider/Provider.ts";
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
  readonly #root: SchemaPart;
  readonly #repairer: Repairer;
  readonly #drafts: InputObject[];
  readonly #accepted: InputObject[] = [];
  readonly #guesses: InputObject[] = [];
  #guessed = 0;
  #state: "untried" | "failing" | "working" = "untried";

  constructor(root: SchemaPart, repairer: Repairer, examples: InputObject[]) {
    this.#root = root;
    this.#repairer = repairer;
    const smallest = ordinaryValue(root) as InputObject | undefined;
    // With no safe value for something required, validation says what it is.
    const partial = (): InputObject =>
      Object.fromEntries(
        root.members
          .filter(({ required }) => required)
          .flatMap((part) => {
            const value = ordinaryValue(part);
            return value === undefined ? [] : [[part.key, value]];
          }),
      );
    this.#drafts = examples.length > 0 ? [...examples] : [smallest ?? partial()];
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
      const draft = this.#guesses.shift() ?? this.#repairer.vary(this.main);
      const config = await this.#repairer.repair(draft, {});
      if (config && !equal(config, this.main)) return config;
    }
    return undefined;
  }

  any(): InputObject {
    return (this.#accepted.length > 1 ? this.#root.context.dice.pick(this.#accepted) : this.main) as InputObject;
  }

  /** Notes that a config was created. True if it takes the place of a main config that could not be. */
  worked(config: InputObject): boolean {
    const replaces = this.#state === "failing";
    if (replaces) this.main = config;
    this.#state = "working";
    return replaces;
  }

  /** Notes that a config could not be created, with the way in which its error suggests changing it. */
  failed(config: InputObject, amended: InputObject, error: Diagnostic | undefined): void {
    if (this.#state === "working" || (this.#state === "untried" && !equal(config, this.main))) return;
    this.#state = "failing";
    const isUnderstood = amended !== config;
    if (this.#guesses.length < MAX_WAITING)
      this.#guesses[isUnderstood ? "unshift" : "push"](isUnderstood ? amended : this.#repairer.vary(config, error));
  }
}
