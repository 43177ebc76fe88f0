export type Transition = "set" | "change" | "unset" | "unknown";

export interface Coverage {
  /** How often each transition that an attribute or block can make was exercised, by attribute path. */
  attributes: Record<string, Partial<Record<Transition, number>>>;
  /** How many of the sequences were random. The others came from examples and the boundary pass. */
  randomSequences?: number;
  /** The rejection that most stands in the way, and the override that would help with it. */
  rejection?: { message: string; path: string; override: string };
}
