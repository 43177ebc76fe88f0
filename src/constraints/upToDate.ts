import { isInputObject, type InputObject } from "../values/Input.ts";
import { isViable } from "./leafValues.ts";
import { ordinaryValue, otherValue, put } from "./ordinaryValue.ts";
import { filledIn, getAt, isReference, type Filled } from "./places.ts";
import { isRequired } from "./safety.ts";
import type { SchemaPart } from "./SchemaPart.ts";
import { awaitsReadiness } from "./timing.ts";

function withRequired(config: InputObject, { part, place }: Omit<Filled, "value">): InputObject {
  const object = getAt(config, place);
  if (part.kind !== "object" || !isInputObject(object)) return config;
  const absent = part.members.filter((one) => !(one.key in object) && isRequired(one));
  return absent.reduce((result, one) => put(result, one, [...place, one.key], ordinaryValue(one)), config);
}

function withoutRefused(config: InputObject, { part, place, value }: Filled): InputObject {
  if (part.isPinned || value === null || getAt(config, place) !== value) return config;
  if (awaitsReadiness(part)) return value === false ? config : put(config, part, place, ordinaryOff(part));
  if (!part.isLeaf || isReference(value) || part.facts.applied.has(value)) return config;
  const { failed, options } = part.facts;
  const isUnlisted = options?.some((one) => isViable(part, one)) && !options.includes(value);
  if (!failed.has(value) && !isUnlisted) return config;
  const other = part.field.facts.hopeless ? undefined : otherValue(part, value);
  if (other !== undefined) return put(config, part, place, other);
  return isRequired(part.field) ? config : put(config, part.field, place, undefined);
}

const ordinaryOff = ({ kind }: SchemaPart): false | undefined => (kind === "bool" ? false : undefined);

/** A config to start from, with what has since proved to be required, and without what has been refused or would wait. */
export function upToDate(root: SchemaPart, config: InputObject): InputObject {
  const filled = filledIn(root, config);
  return [{ part: root, place: [] }, ...filled].reduce(withRequired, filled.reduce(withoutRefused, config));
}
