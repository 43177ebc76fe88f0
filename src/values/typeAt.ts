import { stepKey, type Path } from "./Path.ts";
import { memberType, type Type } from "./Type.ts";

/** The type at a path, or undefined if no value of the type can have that path. */
export function typeAt(root: Type, path: Path): Type | undefined {
  let type: Type | undefined = root;
  for (const key of path.map(stepKey)) {
    if (type === undefined || type === "dynamic") break;
    const keyed: boolean = type[0] === "map" || type[0] === "object";
    type = keyed === (typeof key === "string") ? memberType(type, key) : undefined;
  }
  return type;
}
