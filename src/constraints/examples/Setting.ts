import { FORMATS, valuesOf, type Format } from "../formats.ts";
import { formatNamed, roleOf } from "../roleOf.ts";
import type { SchemaPart } from "../SchemaPart.ts";
import { snakeCase } from "../snakeCase.ts";

/** Where a value of an example stands: at a part of the schema, or under some keys inside one. */
export interface Setting {
  /** The innermost part of the schema around it. */
  part: SchemaPart;
  /** The names of the attributes and keys that lead to it, in snake case and outermost first. */
  names: string[];
  /** It is under a key of a map, a document or a dynamic value, of which the schema says nothing. */
  isKeyed?: boolean;
  /** A port is set beside it. */
  hasPort?: boolean;
  /** What the whole example's IP addresses have become, so that distinct ones stay distinct. */
  addresses: Record<"four" | "six", Map<string, string>>;
}

/** What a key means is at its end. */
const MAX_KEY = 120;

export function wordsOfKey(key: string): string {
  return snakeCase(key.slice(-MAX_KEY)).replace(/[^a-z\d]+/g, "_");
}

export function underKey(setting: Setting, key: string, hasPort = false): Setting {
  return { ...setting, names: [...setting.names, wordsOfKey(key)], isKeyed: true, hasPort };
}

/** The attributes and blocks that the schema has for an object here. */
export function fieldsAt({ part, isKeyed }: Setting): SchemaPart[] {
  return part.kind === "object" && !isKeyed ? part.members : [];
}

export function lastName({ names }: Setting): string {
  return names.at(-1) ?? "";
}

export function descriptionAt({ part, isKeyed }: Setting): string {
  return isKeyed ? "" : (part.traits.description ?? "");
}

/** The format that its own name suggests or, for the keys of a map such as `endpoints`, the map's. */
export function namedAt(setting: Setting): Format | undefined {
  return formatNamed(lastName(setting)) ?? (setting.isKeyed ? formatNamed(setting.names.at(-2) ?? "") : undefined);
}

export function isDescribedAs({ part, isKeyed }: Setting, ...ids: string[]): boolean {
  return !isKeyed && roleOf(part).formats.some(({ id }) => ids.includes(id));
}

/** The value that is generated first for a format. */
export function ordinaryAs(id: string, { part }: Setting): string {
  return valuesOf(
    FORMATS.find((format) => format.id === id)!,
    part.context.seed,
  )[0]!;
}

export function holdsLabels(name: string): boolean {
  return /(^|_)(labels|tags|selector)$/.test(name);
}

export function isRecordType(type: string): boolean {
  return /_records?(_set)?(_v\d+)?$|_recordset|_rrset/.test(type);
}

/** It is a label, which is stored and compared and never acted on, whatever its key. */
export function isLabel({ names, isKeyed }: Setting): boolean {
  return isKeyed === true && holdsLabels(names.at(-2) ?? "");
}

/** It is written for people, or names the schema of a document. */
export function isProse(setting: Setting): boolean {
  return /(^|_)(description|comment|notes?|summary)$|^_schema$/.test(lastName(setting));
}
