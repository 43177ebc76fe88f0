import { equal } from "../values/equal.ts";
import { mapLeaves, type Input, type InputObject } from "../values/Input.ts";
import type { Coverage, Transition } from "./Generator.ts";
import { entriesOf, filledIn, getAt, isUnknownInput, known, setAt } from "./places.ts";
import { isRequired } from "./safety.ts";
import type { Slot } from "./Slot.ts";

/** The input with every unknown value known. */
export function allKnown<T extends Input>(input: T): T {
  const value = mapLeaves(known(input), (leaf) => leaf);
  return entriesOf(value).reduce(
    (result, [key, one]) => (typeof one === "object" ? setAt(result, [key], allKnown(one)) : result),
    value,
  ) as T;
}

/** What each attribute and block does from one config to the next. There is no config before a create. */
export function transitionsBetween(
  root: Slot,
  before: InputObject | undefined,
  after: InputObject,
): [Slot, Transition][] {
  const found: [Slot, Transition][] = [];
  for (const { slot, place, value } of filledIn(root, after)) {
    if (isUnknownInput(value)) found.push([slot.field, "unknown"]);
    if (!slot.isField) continue;
    const old = before && getAt(before, place);
    if (old === undefined) found.push([slot, "set"]);
    else if (old !== value && !equal(allKnown(old), allKnown(value))) found.push([slot, "change"]);
  }
  for (const { slot, place } of before ? filledIn(root, before) : []) {
    if (slot.isField && getAt(after, place) === undefined) found.push([slot, "unset"]);
  }
  return found;
}

/** Counts the transitions that have been exercised. */
export class Transitions {
  readonly #counts = new Map<Slot, Partial<Record<Transition, number>>>();
  readonly #updates: boolean;

  /** `updates` is false where each sequence has one config, so that an attribute can only be set. */
  constructor(updates: boolean) {
    this.#updates = updates;
  }

  record(transitions: [Slot, Transition][]): void {
    for (const [slot, transition] of transitions) {
      const counts = this.#counts.get(slot) ?? {};
      counts[transition] = (counts[transition] ?? 0) + 1;
      this.#counts.set(slot, counts);
    }
  }

  /** How often the slot has made the transition that it has made least. */
  least(slot: Slot): number {
    return Math.min(...Object.values(this.#of(slot)));
  }

  report(fields: Slot[]): Coverage["attributes"] {
    return Object.fromEntries(fields.map((slot) => [slot.path, this.#of(slot)]));
  }

  #of(slot: Slot): Partial<Record<Transition, number>> {
    const { set = 0, change = 0, unset = 0, unknown = 0 } = this.#counts.get(slot) ?? {};
    if (!this.#updates) return { set };
    return isRequired(slot) ? { set, change, unknown } : { set, change, unset, unknown };
  }
}
