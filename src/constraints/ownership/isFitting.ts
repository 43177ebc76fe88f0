import type { ProviderSchema } from "../../values/Schema.ts";
import { PLACE } from "./judgeOwnership.ts";
import type { Key } from "./Key.ts";
import { nounsOf } from "./ownName.ts";

/** An ID that is counted up, as those of other types may be. */
const SERIAL = /(^|[/:])\d{1,11}($|[/:])/;

/** Where a type's objects are called by a noun: in the child's own service, or else in one that it is part of. */
function scopeOf(type: string, noun: string, child: string): string | undefined {
  const bare = type.replace(/_v\d\w*$/, "");
  const scope = bare.slice(0, -noun.length);
  return bare.endsWith(`_${noun}`) && child.startsWith(scope) ? scope : undefined;
}

/**
 * False if a generated parent may be a wrong guess that does harm. In an optional attribute a backend may ignore it, and
 * its number may be that of somebody's object of the type that is really meant.
 *
 * @param text What the child has at the key.
 */
export function isFitting(
  { name, required }: Key,
  text: string,
  [child, parent]: [string, string],
  { resources }: ProviderSchema,
): boolean {
  const [stem, types] = [name.replace(/_(id|name|path)$/, ""), Object.keys(resources)];
  if (SERIAL.test(text)) {
    const scope = scopeOf(parent, stem, child);
    if (!scope || types.some((other) => (scopeOf(other, stem, child) ?? "").length > scope.length)) return false;
  }
  if (required) return true;
  if (nounsOf(parent).includes(stem)) return PLACE.test(name) || child.startsWith(`${parent}_`);
  return PLACE.test(name) && !types.some((other) => nounsOf(other)[0] === stem);
}
