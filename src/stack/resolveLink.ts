import { inModule, isSelector, parentOf, parseAddress } from "../config/parseAddress.ts";
import { unescapeKey } from "../values/escapeKey.ts";
import type { Path } from "../values/Path.ts";
import type { Link, Node } from "./Graph.ts";

type Steps = NonNullable<ReturnType<typeof parseAddress>>;

/** The addresses that the first steps could spell, each with the number of steps that it takes. */
function spellings(steps: Steps): [string, number][] {
  const end = steps.findIndex((step) => typeof step !== "string");
  const names = (steps.slice(0, end < 0 ? undefined : end) as string[]).map(unescapeKey);
  let start = 0;
  while (names[start] === "module" && start + 1 < names.length) start += 2;
  const [module, local] = [names.slice(0, start).join("."), names.slice(start)];
  if (local.length === 0) return [[module, start]];
  const length = local[0] === "data" ? 3 : 2;
  const whole: [string, number] = [inModule(module, local.slice(0, length).join(".")), start + length];
  return module ? [whole, [`${module}.output.${local[0]}`, start + 1]] : [whole];
}

/** The node that an address starts with, and the steps after it. It is sought in `module`, then in those around it. */
export function findNode(nodes: Map<string, Node>, module: string, text: string): [Node, Steps] | string {
  const steps = parseAddress(text);
  if (!steps) return `"${text}" is not an address; write one such as random_pet.pet[0].id`;
  const candidates = spellings(steps);
  for (let scope = module; ; scope = parentOf(scope)) {
    for (const [address, length] of candidates) {
      const node = nodes.get(inModule(scope, address));
      if (node) return [node, steps.slice(length)];
    }
    if (!scope) return `missing reference: no manifest declares ${candidates[0]?.[0] || text}`;
  }
}

/** What a `$ref` means where `from` is, or what is wrong with it. */
export function resolveLink(
  nodes: Map<string, Node>,
  from: Pick<Node, "module" | "count">,
  text: string,
): Link | string {
  if (text === "count.index") return { target: text, path: [] };
  const own = parseAddress(text);
  const found = own?.[0] === "self" ? undefined : findNode(nodes, from.module, text);
  if (typeof found === "string") return found;
  const [node, steps] = found ?? [undefined, (own as Steps).slice(1)];
  const [first] = steps;
  const instance = !node?.type
    ? undefined
    : isSelector(first)
      ? first.select
      : typeof first === "number"
        ? first
        : undefined;
  const path = steps.slice(instance === undefined ? 0 : 1);
  if (path.some(isSelector)) return `${text}: [*] and [count.index] can only follow the name of a resource`;
  if (!node) return { target: "self", path: path as Path };
  const { kind, address, count } = node;
  if (kind === "module") return `${text} is a module; refer to one of its outputs or resources`;
  if (instance === undefined && count > 1) return `${address} has ${count} instances; write [0], [count.index] or [*]`;
  const needed = instance === "*" ? 0 : instance === "count.index" ? from.count : (instance ?? 0) + 1;
  if (from.count > 0 && needed > count)
    return `missing reference: ${address} has a count of ${count}, so there is no ${address}[${needed - 1}]`;
  return { target: address, instance, path: (kind === "value" ? ["value", ...path] : path) as Path };
}
