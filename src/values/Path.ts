import { unescapeKey } from "./escapeKey.ts";
import { isObject, isUnknown, unknown, unwrap, type Value } from "./Value.ts";

/** An attribute name, a list index or a map key. No step addresses a set element. */
export type PathStep = string | number | { key: string };
export type Path = readonly PathStep[];

/** The path as Terraform writes it: `rule[0].tags["a"]`. */
export function formatPath(path: Path): string {
  return path
    .map((step, index) => {
      if (typeof step === "string") return `${index === 0 ? "" : "."}${unescapeKey(step)}`;
      return typeof step === "number" ? `[${step}]` : `[${JSON.stringify(unescapeKey(step.key))}]`;
    })
    .join("");
}

/** The attribute names alone: `rule.tags`. Users name attributes so, and findings are told apart so. */
export function attributePath(path: Path): string {
  return formatPath(path.filter((step) => typeof step === "string"));
}

/** True if one attribute path, such as `rule.port`, is the other or lies inside it. */
export function isUnder(inner: string, outer: string): boolean {
  return `${inner}.`.startsWith(`${outer}.`);
}

export function stepKey(step: PathStep): string | number {
  return typeof step === "object" ? step.key : step;
}

/** The value at a path, or undefined if the path leads nowhere. Everything inside an unknown is unknown. */
export function valueAt(root: Value, path: Path): Value | undefined {
  let value: Value | undefined = root;
  for (const step of path) {
    const parent: Value = unwrap(value);
    const key = stepKey(step);
    if (isUnknown(parent)) return unknown();
    if (typeof key === "number") value = Array.isArray(parent) ? parent[key] : undefined;
    else value = isObject(parent) ? parent[key] : undefined;
    if (value === undefined) return undefined;
  }
  return value;
}
