import { escapeKey, unescapeKey } from "./escapeKey.ts";
import type { Type } from "./Type.ts";

/** Reads a type from parsed protocol JSON. Throws if it is none. */
export function typeFromJson(json: unknown): Type {
  if (json === "string" || json === "number" || json === "bool" || json === "dynamic") return json;
  const [kind, inner] = Array.isArray(json) ? (json as unknown[]) : [];
  if (kind === "list" || kind === "set" || kind === "map") return [kind, typeFromJson(inner)];
  if (kind === "tuple" && Array.isArray(inner)) return [kind, inner.map(typeFromJson)];
  if (kind === "object" && typeof inner === "object" && inner !== null) {
    return [kind, Object.fromEntries(Object.entries(inner).map(([name, t]) => [escapeKey(name), typeFromJson(t)]))];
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
