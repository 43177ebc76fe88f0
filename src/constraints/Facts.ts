import type { Input } from "../values/Input.ts";
import type { Numeric } from "../values/numbers.ts";
import type { Bounds } from "./Bounds.ts";
import type { Format } from "./formats.ts";

/** How many values of one sort are remembered for a part, so that memory stays flat. */
const LIMIT = 200;

/** What a diagnostic was taken to mean. */
export interface Guess {
  /** The facts that it replaced. */
  before: Partial<Facts>;
  /** How many more values may follow it and get the same answer. At zero it has been withdrawn. */
  chances: number;
}

/** What has been learnt about the values of one part. */
export class Facts implements Bounds {
  /** The values that the provider said it takes. */
  options?: Input[];
  /** The options come from a validator, which cannot have read them from a backend. */
  closed = false;
  min?: Numeric;
  max?: Numeric;
  /** The latest pattern that a diagnostic gave. */
  pattern?: string;
  /** Formats that diagnostics named. */
  formats: Format[] = [];
  /** Values that diagnostics suggested, by example or by pattern. */
  suggested: Input[] = [];
  /** The numbers that a diagnostic ruled out. */
  gap?: Bounds;
  /** It takes only lower-case letters, digits and the marks that part them. */
  lowercase = false;
  /** Values that a diagnostic stated as they are, outside a list of all. */
  offered: Input[] = [];
  /** What was guessed from diagnostics, by how they were read. */
  readonly guesses = new Map<string, Guess>();
  /** Values from the user's examples. */
  examples: Input[] = [];
  /** What an example said before it was given the placeholder. */
  readonly renamed = new Map<Input, Input>();
  /** Values that the provider chose itself. */
  seen: string[] = [];
  /** Values that were applied, values whose plan or apply failed, and values that validation refused. */
  readonly applied = new Memory();
  readonly failed = new Memory();
  readonly refused = new Memory();
  /** Plans and applies that failed for which this part may be to blame. */
  strikes = 0;
  /** No valid value could be found. */
  hopeless = false;
  /** How many configs with it have been applied or turned down. */
  sent = 0;
  /** A config without it has been applied. */
  omitted = false;
  /** The backend has said that it does not have what a made-up value names. */
  refers = false;
  /** The backend takes no loopback address. */
  remote = false;
  /** The backend does not let it change. */
  immutable = false;
  /** A diagnostic has asked for a number or a quantity. */
  amounts = false;
  /** It is set in a shrunk case, so it may end any sequence that it is in. */
  faulty = false;
  /** Lists worked out from the rest. Whoever changes the rest clears them. */
  derived: { ordinary?: Input[]; edges?: Input[] } = {};
}

/** A set of values that stops growing when it is full. */
export class Memory {
  readonly #values = new Set<string>();

  get size(): number {
    return this.#values.size;
  }

  get full(): boolean {
    return this.#values.size >= LIMIT;
  }

  get values(): Input[] {
    return [...this.#values].map((text) => JSON.parse(text) as Input);
  }

  add(value: Input): void {
    if (!this.full) this.#values.add(JSON.stringify(value));
  }

  has(value: Input): boolean {
    return this.#values.size > 0 && this.#values.has(JSON.stringify(value));
  }

  delete(value: Input): boolean {
    return this.#values.size > 0 && this.#values.delete(JSON.stringify(value));
  }
}

/** The values in order, each once. */
export function distinct<T extends Input>(values: T[]): T[] {
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
}
