import type { Block } from "../values/Schema.ts";
import type { Value, ValueObject } from "../values/Value.ts";
import type { Secrets } from "./Secrets.ts";

/** An object or config as it may be listed: nothing that is unset, and first what identifies it or has the prefix. */
export function describeObject(value: Value, block: Block | undefined, secrets: Secrets, prefix?: string): string {
  const { id = null, name = null, ...rest } = value as ValueObject;
  const marked = Object.entries(rest).filter(([, one]) => prefix && JSON.stringify(one).includes(prefix));
  const all = { id, name, ...Object.fromEntries(marked), ...rest };
  return secrets.show(Object.fromEntries(Object.entries(all).filter(([, one]) => one !== null)), block);
}
