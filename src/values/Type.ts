/**
 * A type, in the JSON notation of the plugin protocol. Object attribute names are escaped like value keys.
 *
 * `"loose"` marks a list or map of blocks that has a dynamic type inside. Its elements may differ in concrete type,
 * so it travels as a dynamic tuple or object.
 */
export type Type =
  | "string"
  | "number"
  | "bool"
  | "dynamic"
  | readonly ["list" | "set" | "map", Type, "loose"?]
  | readonly ["tuple", readonly Type[]]
  | ObjectType;

export type ObjectType = readonly ["object", { readonly [name: string]: Type }];

const dynamicObjects = new WeakMap<ObjectType, boolean>();

export function hasDynamic(type: Type): boolean {
  if (typeof type === "string") return type === "dynamic";
  if (type[0] === "tuple") return type[1].some(hasDynamic);
  if (type[0] !== "object") return hasDynamic(type[1]);
  if (!dynamicObjects.has(type)) dynamicObjects.set(type, Object.values(type[1]).some(hasDynamic));
  return dynamicObjects.get(type) as boolean;
}

/** True where the wire and the state file put a concrete type beside the value. */
export function travelsTyped(type: Type): boolean {
  return type === "dynamic" || (typeof type !== "string" && type[2] === "loose");
}

/** The type of one member of a collection, tuple or object; undefined if the type has no such member. */
export function memberType(type: Type, key: string | number): Type | undefined {
  if (typeof type === "string") return undefined;
  if (type[0] === "tuple") return type[1][key as number];
  return type[0] === "object" ? type[1][key] : type[1];
}

/** The type as a Terraform author writes it, with objects cut short. */
export function formatType(type: Type): string {
  if (typeof type === "string") return type;
  if (type[0] === "tuple") return `tuple([${type[1].map(formatType).join(", ")}])`;
  return type[0] === "object" ? "object" : `${type[0]}(${formatType(type[1])})`;
}
