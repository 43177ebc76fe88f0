import type { SchemaPart } from "../constraints/SchemaPart.ts";

/** Some schemas unroll a recursive type into millions of attributes. Only this many are probed and reported. */
const MAX_SURVEYED = 1000;

function fieldsIn(part: SchemaPart): SchemaPart[] {
  if (part.isPinned) return [];
  return part.kind === "object" ? part.members : part.members.flatMap(fieldsIn);
}

/** The attributes and blocks that a config can set, outermost first, less those that the user has fixed. */
export function survey(root: SchemaPart): SchemaPart[] {
  const found = [...fieldsIn(root)];
  for (let next = 0; next < found.length && found.length < MAX_SURVEYED; next++)
    found.push(...fieldsIn(found[next] as SchemaPart));
  return found.slice(0, MAX_SURVEYED).filter(({ fixed }) => fixed === undefined);
}
