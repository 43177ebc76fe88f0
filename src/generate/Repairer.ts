import type { Diagnostic } from "../provider/Provider.ts";
import { isInputObject, type InputObject } from "../values/Input.ts";
import { amend } from "./amend.ts";
import { readComplaint, type Complaint } from "./Complaint.ts";
import type { Coverage } from "./Generator.ts";
import { tameLeaves } from "./leafValues.ts";
import { filledIn, getAt, type Filled, type Place } from "./places.ts";
import { Relations } from "./Relations.ts";
import { roleOf } from "./roleOf.ts";
import { isRequired } from "./safety.ts";
import type { Slot } from "./Slot.ts";
import { isOpen, put, tameValue } from "./tameValue.ts";

const MAX_ACCEPTED = 1000;
const MAX_REJECTIONS = 100;
const MAX_BLIND = 50;

type Rejection = NonNullable<Coverage["rejection"]> & { count: number };

/** Turns configs into ones that the provider accepts, and learns from each refusal. */
export class Repairer {
  readonly relations = new Relations();
  readonly #root: Slot;
  readonly #type: string;
  readonly #validate: (config: InputObject) => Promise<Diagnostic[]>;
  readonly #accepted = new Set<string>();
  readonly #rejections = new Map<string, Rejection>();

  constructor(root: Slot, type: string, validate: (config: InputObject) => Promise<Diagnostic[]>) {
    this.#root = root;
    this.#type = type;
    this.#validate = validate;
  }

  /**
   * An accepted config close to `draft`, or undefined if `rounds` validations find none. Other attributes give way to
   * those at the places in `keep`. With `guess`, a complaint that is not understood is met by trial and error.
   */
  async repair(
    draft: InputObject,
    { keep = [] as Place[], rounds = 6, guess = false },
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
        config = this.vary(config, this.#root.setting.dice.pick(earlier));
        continue;
      }
      const errors = inFixedOrder(await this.#validate(config));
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
    const complaints = inFixedOrder(errors).map((error) => readComplaint(this.#root, config, error));
    return complaints.reduce((result, complaint) => {
      this.#count(complaint);
      const isRule = this.relations.learn(complaint, config) && this.relations.settle(config) !== config;
      return isRule ? result : amend(result, complaint, validator);
    }, config);
  }

  /** The config with one blind change, made near what the error is about. */
  vary(config: InputObject, error?: Diagnostic): InputObject {
    const { dice } = this.#root.setting;
    const { subject, mentions = [] } = error ? readComplaint(this.#root, config, error) : {};
    const around = dice.chance(0.8) ? dice.pick([...mentions, ...(subject ? [subject] : [])]) : undefined;
    const filled: Filled[] = [{ slot: this.#root, place: [], value: config }, ...filledIn(this.#root, config)];
    const absent = filled.flatMap(({ slot, place, value }) =>
      slot.kind === "object" && isInputObject(value)
        ? slot.members
            .filter((one) => !(one.key in value) && isOpen(one))
            .map((one) => ({ slot: one, place: [...place, one.key] }))
        : [],
    );
    const present = filled.filter(({ slot }) => slot.isLeaf || (slot.isField && !isRequired(slot)));
    const within = <T extends { slot: Slot }>(all: T[]): T[] =>
      all.filter(({ slot }) => (around ?? this.#root).holds(slot));
    const pools = [within(absent), within(present)].filter((pool) => pool.length > 0);
    const choice = dice.pick<Pick<Filled, "slot" | "place">>(dice.pick(pools) ?? absent);
    if (!choice) return config;
    const { slot, place } = choice;
    if (getAt(config, place) === undefined) return put(config, slot, place, tameValue(slot));
    if (slot.isField && !isRequired(slot) && (!slot.isLeaf || dice.chance(0.5)))
      return put(config, slot, place, undefined);
    const value = slot.isPinned ? tameValue(slot) : dice.pick(tameLeaves(slot));
    return value === undefined ? config : put(config, slot, place, value);
  }

  /** The commonest rejection so far. */
  get rejection(): Coverage["rejection"] {
    const [commonest] = [...this.#rejections.values()].sort((a, b) => b.count - a.count);
    return commonest && { message: commonest.message, path: commonest.path, override: commonest.override };
  }

  #count({ text, subject, suspects }: Complaint): void {
    const blamed = subject ?? (suspects.length === 1 ? suspects[0]?.slot : undefined);
    // An error that merely has the word "id" in it is no reason to tell the user to set that attribute.
    const path = blamed && !roleOf(blamed).reserved ? blamed.path : "";
    const key = path || text.replace(/".*?"|\d+/g, "").slice(0, 40);
    const hint = path ? `values: { ${JSON.stringify(path)}: <a valid value> }` : "examples: [<a valid config>]";
    const rejection = this.#rejections.get(key) ?? {
      message: text,
      path,
      override: `types: { ${JSON.stringify(this.#type)}: { ${hint} } }`,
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
