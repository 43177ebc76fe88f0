import { unescapeKey } from "../values/escapeKey.ts";
import type { Path } from "../values/Path.ts";
import { ValueError } from "../values/ValueError.ts";
import { nameOf } from "./NodeName.ts";
import { isSelector, parseAddress, type Selector } from "./parseAddress.ts";

/** What a reference stands for. */
export interface Link {
  /** The address of a node, or `self` or `count.index`. */
  target: string;
  /** Which of its instances. Unset for the only one, or for all of them where HCL takes the node as a whole. */
  instance?: number | { key: string } | Selector;
  /** The place in the instance. The value of an output or the like is at `value`. */
  path: Path;
}

/** The link that a `$ref` with a whole address spells. Throws `ValueError` if it spells none. */
export function parseLink(text: string): Link {
  if (text === "count.index") return { target: text, path: [] };
  const steps = parseAddress(text) ?? [];
  let length = 0;
  while (steps[length] === "module") length += 2;
  length += steps[0] === "self" ? 1 : steps[length] === "data" ? 3 : 2;
  const [names, rest] = [steps.slice(0, length), steps.slice(length)];
  if (names.length < length || names.some((step) => typeof step !== "string"))
    throw new ValueError(`"${text}" is not an address; write one such as TYPE.NAME[0].id`);
  const target = (names as string[]).map(unescapeKey).join(".");
  if (nameOf(target).kind === "value") rest.unshift("value");
  const instance = typeof rest[0] === "string" ? undefined : (rest.shift() as Link["instance"]);
  if (rest.some(isSelector))
    throw new ValueError(`${text}: [*] and [count.index] can only follow the name of a resource`);
  return { target, instance, path: rest as Path };
}
