import type { Slot } from "./Slot.ts";

/** Some schemas unroll a recursive type into millions of attributes. Only this many are swept and reported. */
const MAX_SURVEYED = 1000;

function fieldsIn(slot: Slot): Slot[] {
  if (slot.isPinned) return [];
  return slot.kind === "object" ? slot.members : slot.members.flatMap(fieldsIn);
}

/** The attributes and blocks that a config can set, outermost first, less those that the user has fixed. */
export function survey(root: Slot): Slot[] {
  const found = [...fieldsIn(root)];
  for (let next = 0; next < found.length && found.length < MAX_SURVEYED; next++)
    found.push(...fieldsIn(found[next] as Slot));
  return found.slice(0, MAX_SURVEYED).filter(({ fixed }) => fixed === undefined);
}
