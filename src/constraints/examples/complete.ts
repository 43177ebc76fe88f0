import type { Input, InputObject } from "../../values/Input.ts";
import { mapObject } from "../../values/mapObject.ts";
import { ordinaryValue } from "../ordinaryValue.ts";
import { isReference } from "../places.ts";
import { isRequired } from "../safety.ts";
import type { SchemaPart } from "../SchemaPart.ts";

/** An example with the user's fixed values in it, and whatever required values it leaves out. */
export function complete<T extends Input>(part: SchemaPart, value: T): T {
  if (part.isLeaf || value === null || isReference(value)) return value;
  if (Array.isArray(value)) return value.map((one, index) => complete(part.member(index) as SchemaPart, one)) as T;
  const object = mapObject(value as InputObject, (one, key) => complete(part.member(key) as SchemaPart, one));
  for (const member of part.kind === "map" ? [] : part.members) {
    if (!member.isPinned && (!isRequired(member) || member.key in object)) continue;
    if (member.arbitrary && member.key in object) continue;
    const filled = ordinaryValue(member) ?? null;
    if (filled === null) delete object[member.key];
    else object[member.key] = filled;
  }
  return object as T;
}
