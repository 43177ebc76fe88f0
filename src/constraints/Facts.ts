import type { Input } from "../values/Input.ts";
import type { Numeric } from "../values/numbers.ts";
import type { Bounds } from "./Bounds.ts";
import type { Format } from "./formats.ts";

/** How many values of one sort are remembered for a part, so that memory stays flat. */
const LIMIT = 200;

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
