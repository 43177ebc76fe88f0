import { isInputObject, type Input, type InputObject } from "../values/Input.ts";
import { isObject, members, type Value } from "../values/Value.ts";
import { filledIn } from "./places.ts";
import { formatsOf } from "./roleOf.ts";
import { isIdentifying } from "./safety.ts";
import type { SchemaPart } from "./SchemaPart.ts";

/** Short words only: anything else that a provider returns is likely to be a name, a path or random. */
const WORD = /^[a-z][\w-]{0,15}$/i;
const MAX_SEEN = 3;

/** The values of a config that have yet to work. Blocks and collections count as null. */
function untriedIn(root: SchemaPart, config: InputObject): [SchemaPart, Input][] {
  const all = filledIn(root, config).map(({ part, value }): [SchemaPart, Input] => [part, part.isLeaf ? value : null]);
  return all.filter(([part, value]) => !part.facts.applied.has(value));
}

function noteSent(root: SchemaPart, config: InputObject): void {
  for (const { part } of filledIn(root, config)) part.facts.sent++;
}

/** Notes that every value of a config works. */
export function noteApplied(root: SchemaPart, config: InputObject): void {
  noteSent(root, config);
  for (const { part, value } of [{ part: root, value: config }, ...filledIn(root, config)]) {
    if (part.kind !== "object" || !isInputObject(value)) continue;
    for (const member of part.members) if (!(member.key in value)) member.facts.omitted = true;
  }
  for (const [{ facts }, value] of untriedIn(root, config)) {
    if (facts.applied.full) continue;
    facts.applied.add(value);
    facts.failed.delete(value);
    facts.derived = {};
  }
}

/** Counts a failed plan or apply against each value that has yet to work, in and around the parts that are `blamed`. */
export function noteFailed(root: SchemaPart, config: InputObject, blamed = [root]): void {
  noteSent(root, config);
  for (const part of new Set(untriedIn(root, config).map(([one]) => one)))
    if (blamed.some((one) => one.holds(part) || part.holds(one))) part.facts.strikes++;
}

/** Collects the values that the provider chose for attributes that a config can set. */
export function noteState(part: SchemaPart, state: Value, config: unknown): void {
  if (part.kind === "object" && isObject(state)) {
    for (const member of part.members)
      noteState(member, state[member.key] ?? null, (config as InputObject | undefined)?.[member.key]);
  } else if (part.isCollection && config === undefined) {
    for (const element of members(state).slice(0, MAX_SEEN)) noteState(part.element, element, undefined);
  } else if (part.kind === "list" && Array.isArray(state) && Array.isArray(config)) {
    noteState(part.element, state[0] ?? null, config[0]);
  } else if (part.kind === "string" && typeof state === "string" && config === undefined && WORD.test(state)) {
    const { facts } = part;
    if (facts.seen.length >= MAX_SEEN || facts.seen.includes(state)) return;
    if (isIdentifying(part) || formatsOf(part).length > 0) return;
    facts.seen.push(state);
    facts.derived = {};
  }
}
