import { unescapeKey } from "../../../values/escapeKey.ts";
import { stepKey, type Path, type PathStep } from "../../../values/Path.ts";
import type { Type } from "../../../values/Type.ts";
import { typeAt } from "../../../values/typeAt.ts";
import type { Link } from "../../Link.ts";
import { nameOf } from "../../NodeName.ts";
import { isSelector } from "../../parseAddress.ts";
import { objectKey, quote } from "../syntax.ts";
import type { WriteContext } from "./WriteContext.ts";

/** One step of a traversal: `.name`, `[0]` or `["key"]`. */
export function stepHcl(step: PathStep): string {
  if (typeof step === "number") return `[${step}]`;
  const key = unescapeKey(stepKey(step) as string);
  return typeof step === "string" && objectKey(key) === key ? `.${key}` : `[${quote(key)}]`;
}

function traversal(start: string, path: Path, type: Type): string {
  return path.reduce((text: string, step, index) => {
    const isSet = typeAt(type, path.slice(0, index))?.[0] === "set";
    return (isSet ? `tolist(${text})` : text) + stepHcl(step);
  }, start);
}

/** A reference as HCL, which wants an index exactly where the target has a `count`, and takes none into a set. */
export function linkHcl({ target, instance, path }: Link, context: WriteContext): string {
  const { configuration, self = "" } = context;
  const index = String(context.instance?.index ?? (configuration[self]?.count === undefined ? 0 : "count.index"));
  if (target === "count.index") return index;
  const address = target === "self" ? self : target;
  const isValue = nameOf(address).kind === "value";
  const type = isValue ? "dynamic" : context.bind(address, configuration[address]).block.type;
  const follow = (start: string): string => traversal(start, isValue ? path.slice(1) : path, type);
  const name = context.flatName(address);
  if (isValue) return follow(name);
  if (target === "self") return follow(context.instance?.address ?? target);

  const { count, forEach } = configuration[target] ?? {};
  if (isSelector(instance) && instance.select === "*") {
    const [all, each] = [forEach === undefined ? name : `values(${name})`, follow("one")];
    return each.startsWith("one") ? `${all}[*]${each.slice(3)}` : `[for one in ${all}[*] : ${each}]`;
  }
  const chosen = isSelector(instance) ? `[${index}]` : stepHcl(instance ?? 0);
  if (count !== undefined) return follow(name + chosen);
  if (forEach !== undefined) return follow(instance === undefined ? name : name + chosen);
  return follow(chosen === "[0]" ? name : `[${name}]${chosen}`);
}
