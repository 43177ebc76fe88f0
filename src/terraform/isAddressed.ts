import type { Block } from "../values/Schema.ts";
import type { ValueObject } from "../values/Value.ts";

const IDENTIFIER = /(^|_)(id|uuid|guid|uid|arn|urn|href|link|identifier|handle)$/;

/** The attributes that only a backend can give, and that a state lacks. */
function blanks({ attributes }: Block, state: ValueObject): string[] {
  return Object.entries(attributes).flatMap(([name, { type, computed, optional }]) => {
    const isGiven = computed && (name === "id" || !optional) && (type === "string" || type === "number");
    return isGiven && !state[name] ? [name] : [];
  });
}

/** True if a state has all that a provider could address its object by. */
export function isComplete(block: Block, state: ValueObject): boolean {
  return blanks(block, state).length === 0;
}

/** True if a state says which object it is. A provider may take an empty ID for a default object, or for all of them. */
export function isAddressed(block: Block, state: ValueObject): boolean {
  const hasId = block.attributes.id?.computed;
  return !blanks(block, state).some((name) => (hasId ? name === "id" : IDENTIFIER.test(name)));
}
