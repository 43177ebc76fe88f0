import { filledIn, getAt, isUnknownInput } from "../constraints/places.ts";
import { isRequired } from "../constraints/safety.ts";
import type { SchemaPart } from "../constraints/SchemaPart.ts";
import { allKnown } from "../values/allKnown.ts";
import { equal } from "../values/equal.ts";
import type { InputObject } from "../values/Input.ts";
import type { Coverage, Transition } from "./Coverage.ts";

/** What each attribute and block does from one config to the next. There is no config before a create. */
export function transitionsBetween(
  root: SchemaPart,
  before: InputObject | undefined,
  after: InputObject,
): [SchemaPart, Transition][] {
  const found: [SchemaPart, Transition][] = [];
  for (const { part, place, value } of filledIn(root, after)) {
    if (isUnknownInput(value)) found.push([part.field, "unknown"]);
    if (!part.isField) continue;
    const old = before && getAt(before, place);
    if (old === undefined) found.push([part, "set"]);
    else if (old !== value && !equal(allKnown(old), allKnown(value))) found.push([part, "change"]);
  }
  for (const { part, place } of before ? filledIn(root, before) : []) {
    if (part.isField && getAt(after, place) === undefined) found.push([part, "unset"]);
  }
  return found;
}

/** Counts the transitions that have been exercised. */
export class Transitions {
  readonly #counts = new Map<SchemaPart, Partial<Record<Transition, number>>>();
  readonly #updates: boolean;

  /** `updates` is false where each sequence has one config, so that an attribute can only be set. */
  constructor(updates: boolean) {
    this.#updates = updates;
  }

  record(transitions: [SchemaPart, Transition][]): void {
    for (const [part, transition] of transitions) {
      const counts = this.#counts.get(part) ?? {};
      counts[transition] = (counts[transition] ?? 0) + 1;
      this.#counts.set(part, counts);
    }
  }

  /** How often the part has made the transition that it has made least. */
  least(part: SchemaPart): number {
    return Math.min(...Object.values(this.#of(part)));
  }

  /** True once the part has been set and changed. */
  isReached(part: SchemaPart): boolean {
    const { set, change = 1 } = this.#of(part);
    return Boolean(set && change);
  }

  report(fields: SchemaPart[]): Coverage["attributes"] {
    return Object.fromEntries(fields.map((part) => [part.path, this.#of(part)]));
  }

  #of(part: SchemaPart): Partial<Record<Transition, number>> {
    const { set = 0, change = 0, unset = 0, unknown = 0 } = this.#counts.get(part) ?? {};
    if (!this.#updates) return { set };
    return isRequired(part) ? { set, change, unknown } : { set, change, unset, unknown };
  }
}
