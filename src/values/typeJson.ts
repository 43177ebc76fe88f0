import { escapeKey, unescapeKey } from "./escapeKey.ts";
import type { Type } from "./Type.ts";

/** Reads a type from parsed protocol JSON. Throws if it is none. For keys that are escaped already, pass `inputKey`. */
export function typeFromJson(json: unknown, toKey = escapeKey): Type {
  const read = (part: unknown): Type => typeFromJson(part, toKey);
  if (json === "string" || json === "number" || json === "bool" || json === "dynamic") return json;
  const [kind, inner] = Array.isArray(json) ? (json as unknown[]) : [];
  if (kind === "list" || kind === "set" || kind === "map") return [kind, read(inner)];
  if (kind === "tuple" && Array.isArray(inner)) return [kind, inner.map(read)];
  if (kind === "object" && typeof inner === "object" && inner !== null) {
    return [kind, Object.fromEntries(Object.entries(inner).map(([name, t]) => [toKey(name), read(t)]))];
  }
  throw new Error(`${JSON.stringify(json)} is not a type`);
}

/** Writes a type as protocol JSON. */
export function typeToJson(type: Type): string {
  if (typeof type === "string") return `"${type}"`;
  if (type[0] === "tuple") return `["tuple",[${type[1].map(typeToJson).join(",")}]]`;
  if (type[0] !== "object") return `["${type[0]}",${typeToJson(type[1])}]`;
  const attributes = Object.entries(type[1]).map(
    ([name, t]) => `${JSON.stringify(unescapeKey(name))}:${typeToJson(t)}`,
  );
  return `["object",{${attributes.join(",")}}]`;
}
