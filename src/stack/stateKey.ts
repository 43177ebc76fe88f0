import { NAME } from "../config/parseAddress.ts";
import { UsageError } from "../values/UsageError.ts";

/** The name of one instance within its module. */
export interface StateKey {
  /** A resource type, or `data.TYPE`. */
  type: string;
  name: string;
  /** Unset for the only instance of a resource. */
  index?: number;
}

const KEY = new RegExp(String.raw`^(data\.${NAME}|(?!data\.)${NAME})\.(${NAME})(?:\.(0|[1-9]\d{0,14}))?$`, "u");

/** Reads `[data.]type.name[.index]`. Each key has one spelling, so `01` and `+1` are no indexes. */
export function parseKey(text: string): StateKey {
  const [, type, name, index] = KEY.exec(text) ?? [];
  if (!type || !name) throw new UsageError(`"${text}" is not a state key; expected [data.]type.name[.index]`);
  return index === undefined ? { type, name } : { type, name, index: Number(index) };
}

export function formatKey({ type, name, index }: StateKey): string {
  return index === undefined ? `${type}.${name}` : `${type}.${name}.${index}`;
}

/** The address of an instance as Terraform writes it, which leaves out the root module. */
export function formatInstance(module: string, { type, name, index }: StateKey): string {
  return `${module && `${module}.`}${type}.${name}${index === undefined ? "" : `[${index}]`}`;
}
