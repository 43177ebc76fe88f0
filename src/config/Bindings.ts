import type { Typed, Value } from "../values/Value.ts";

/** What the expressions of one instance can see. Values may hold unknowns, and must not be changed. */
export interface Bindings {
  /** What `{{unique}}` stands for. */
  prefix: string;
  variable(name: string): string;
  /**
   * A node's object, or with a `count` the list of them and with a `forEach` the map. An output or the like is an
   * object with the attribute `value`. A node that has not been planned is an unknown of the type `dynamic`.
   */
  node(address: string): Typed;
  /** `count.index`. */
  index?: number;
  each?: { key: string; value: Value };
  self?: Typed;
}
