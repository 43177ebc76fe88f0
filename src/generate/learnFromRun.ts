import type { InputObject } from "../values/Input.ts";
import { isObject, members, type Value } from "../values/Value.ts";
import { filledIn } from "./places.ts";
import { formatsOf } from "./roleOf.ts";
import { isIdentifying } from "./safety.ts";
import type { Slot } from "./Slot.ts";

/** Short words only: anything else that a provider returns is likely to be a name, a path or random. */
const WORD = /^[a-z][\w-]{0,15}$/i;
const MAX_SEEN = 3;

/** Notes that every value of a config works. Blocks and collections are noted as null. */
export function noteApplied(root: Slot, config: InputObject): void {
  for (const { slot, value } of filledIn(root, config)) {
    const { facts } = slot;
    const noted = slot.isLeaf ? value : null;
    if (facts.applied.full || facts.applied.has(noted)) continue;
    facts.applied.add(noted);
    facts.failed.delete(noted);
    facts.derived = {};
  }
}

/** Counts a failed plan or apply against each value that has yet to work. */
export function noteFailed(root: Slot, config: InputObject): void {
  const untried = filledIn(root, config).filter(
    ({ slot, value }) => !slot.facts.applied.has(slot.isLeaf ? value : null),
  );
  for (const slot of new Set(untried.map((filled) => filled.slot))) slot.facts.strikes++;
}

/** Collects the values that the provider chose for attributes that a config can set. */
export function noteState(slot: Slot, state: Value, config: unknown): void {
  if (slot.kind === "object" && isObject(state)) {
    for (const member of slot.members)
      noteState(member, state[member.key] ?? null, (config as InputObject | undefined)?.[member.key]);
  } else if (slot.isCollection && config === undefined) {
    for (const element of members(state).slice(0, MAX_SEEN)) noteState(slot.element, element, undefined);
  } else if (slot.kind === "list" && Array.isArray(state) && Array.isArray(config)) {
    noteState(slot.element, state[0] ?? null, config[0]);
  } else if (slot.kind === "string" && typeof state === "string" && config === undefined && WORD.test(state)) {
    const { facts } = slot;
    if (
      facts.seen.length >= MAX_SEEN ||
      facts.seen.includes(state) ||
      isIdentifying(slot) ||
      formatsOf(slot).length > 0
    )
      return;
    facts.seen.push(state);
    facts.derived = {};
  }
}
